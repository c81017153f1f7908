description: Isolated phones by PLP with Δ and ΔΔ, CBKLT and full-covariance GMM-HMMs
name: PLP
corpus: {exclude: ["sa[12]"], fold: timit-39}
rate: 16000
features:
  - unit-power
  - preemphasis: {coefficient: 0.98}
  - plp: {order: 18, window_ms: 20, hop_ms: 10}
  # The paper gives neither the widths nor the classes of CBKLT: here, each third of each phone.
  - deltas: {order: 2, width: [2, 1]}
  - cbklt: {dimensions: 24, pieces: 3}
  - unity-variance
items: segments
classifier:
  hmm: {states: 3, skip: true, mixtures: 24, covariance: full, training: viterbi}
metrics: [accuracy, confusion]
published: {accuracy: 0.7323}
