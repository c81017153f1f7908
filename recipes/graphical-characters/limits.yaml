description: Whether the eye or the character limits accuracy, by replacing each in turn
extends: graphical-characters
name: characters, eye
classifier.eye.max_off: 0
metrics: [accuracy]
variants:
  all six bands: null
  characters, svm: {classifier: svm}
  mfcc, eye:
    features: [{mfcc: {order: 6, c0: false, window_ms: 20, hop_ms: 20}}]
