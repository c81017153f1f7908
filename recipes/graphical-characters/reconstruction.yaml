description: How much the choices that the paper leaves open matter to the eye model
extends: graphical-characters
name: three bands
variants:
  all six bands: null
sweep:
  classifier.eye.max_off: [3, 0]
  features.wavelet-rms:
    - {normalise: rms}
    - {wavelet: db2}
    - {wavelet: db8}
    - {edges: periodization}
