# The HMM paper's front end with the wavelet paper's classifier. SRC takes fixed vectors, so it
# sees each phone as the means of its thirds.
description: Isolated phones by PLP and sparse representation
corpus: {exclude: ["sa[12]"], fold: timit-39}
features:
  - unit-power
  - preemphasis
  - plp: {order: 13, window_ms: 20}
  - deltas
  - cbklt: {dimensions: 16}
items:
  segments: {context_ms: 10}
classifier: src
metrics: [accuracy, confusion]
