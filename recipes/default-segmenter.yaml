description: The shipped boundary network, as `phonekit segment` uses it
name: default
corpus: {exclude: ["sa[12]"]}
segmenter: model
metrics: [boundaries]
conditions:
  telephone: [telephone]
  20 dB SNR: [{noise: {snr_db: 20}}]
