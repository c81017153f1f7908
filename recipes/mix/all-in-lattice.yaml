description: Every classifier of segments in the word lattice
corpus: {demo: strings}
split: {fraction: 0.25, max_train: 80, max_test: 16}
features: [unit-power, mfcc, standardise]
items:
  segments: {non_words: true}
classifier: knn
segmenter:
  lattice: {candidates: spectral-change}
metrics: [boundaries: {tolerance_ms: 90}]
sweep:
  classifier: [src, knn, svm, logistic, hmm, mlp, eye]
