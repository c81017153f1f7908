description: Isolated phones by PLP with Δ and ΔΔ, CBKLT and full-covariance GMM-HMMs
name: PLP
corpus: {exclude: ["sa[12]"], fold: timit-39}
rate: 16000
features:
  - unit-power
  - preemphasis: {coefficient: 0.98}
  - plp: {order: 18, window_ms: 20, hop_ms: 10}
  - deltas: {order: 2}
  - cbklt: {dimensions: 24}
  - unity-variance
items: segments
classifier:
  hmm: {states: 3, skip: true, mixtures: 24, covariance: full, training: viterbi}
metrics: [accuracy, confusion]
published: {accuracy: 0.7323}
