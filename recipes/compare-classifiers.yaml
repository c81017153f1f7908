description: The classifiers of all four papers on isolated phones, from best to worst
corpus: {exclude: ["sa[12]"], fold: timit-39}
metrics: [accuracy]
ranked: true
name: GMM-HMM on PLP
system: hmm-front-ends
variants:
  GMM-HMM for small corpora: {system: hmm-front-ends/small-corpus}
  GMM-HMM on WP-ERB: {system: mix/wp-erb-hmm}
  SRC on PLP: {system: mix/plp-src}
  k-NN on PLP: {system: mix/plp-src, classifier: knn}
  SVM on PLP: {system: mix/plp-src, classifier: svm}
  logistic on PLP: {system: mix/plp-src, classifier: logistic}
  MLP on PLP: {system: mix/plp-src, classifier: mlp}
  eye on wavelet RMS:
    system: graphical-characters
    items: segments
    classifier: {pool: {classifier: {eye: {max_off: 0}}, method: vote}}
