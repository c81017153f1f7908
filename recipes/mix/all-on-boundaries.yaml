description: Every classifier as a detector of phone boundaries
corpus: {exclude: ["sa[12]"]}
split: {fraction: 0.25, max_test: 12}
features: [unit-power, mfcc, context: {frames: 1, step: 2}, standardise]
items:
  boundary-frames: {train_per_class: 1500}
classifier: knn
segmenter: boundary-classifier
sweep:
  classifier: [src, knn, svm, logistic, hmm, mlp, eye]
