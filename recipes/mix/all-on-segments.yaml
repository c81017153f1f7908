description: Every front end with every classifier, on isolated phones
corpus: {exclude: ["sa[12]"], fold: timit-39}
split: {fraction: 0.25}
features: [unit-power, mfcc, standardise]
items: segments
classifier: knn
sweep:
  features.mfcc: [mfcc, log-mel, lpcc, plp, wp-erb, wavelet-rms]
  classifier: [src, knn, svm, logistic, hmm, mlp, eye]
