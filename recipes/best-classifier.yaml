description: Isolated phones by logistic regression on layers of wav2vec 2.0
name: best-classifier
corpus: {exclude: ["sa[12]"], fold: timit-39}
features:
  - wav2vec2: {layers: [1, 5, 9]}
items: {segments: {context_ms: 10}}
classifier:
  pool: {method: thirds, duration: true, classifier: {logistic: {c: 0.01}}}
metrics: [accuracy, confusion]
