description: Isolated phones by a linear SVM on layers of wav2vec 2.0
name: best-classifier
corpus: {exclude: ["sa[12]"], fold: timit-39}
features:
  - wav2vec2: {layers: [1, 5, 9]}
  - standardise
items: {segments: {context_ms: 10}}
classifier:
  pool:
    method: thirds
    duration: true
    duration_weight: 55  # or it would be lost among 6,912 other values
    classifier: {svm: {kernel: linear, c: 0.0005, scale: false}}
metrics: [accuracy, confusion]
