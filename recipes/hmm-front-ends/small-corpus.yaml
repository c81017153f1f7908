description: Isolated phones by GMM-HMMs, tuned for a few minutes of labelled speech
name: small-corpus
corpus: {exclude: ["sa[12]"], fold: timit-39}
augment:
  - speed: {factors: [0.9, 1.0, 1.1]}
features:
  - unit-power
  - preemphasis: {coefficient: 0.97}
  - mfcc: {order: 16, window_ms: 12, hop_ms: 10}
  - deltas: {order: 2}
items: segments
classifier:
  # Each frame comes three times, so a component needs three times as many.
  hmm: {mixtures: 8, covariance: full, frames_per_component: 600, shrinkage: 1000, prior_weight: 5}
metrics: [accuracy, confusion]
