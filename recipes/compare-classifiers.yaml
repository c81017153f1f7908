description: Every classifier of isolated phones, from best to worst
corpus: {exclude: ["sa[12]"], fold: timit-39}
metrics: [accuracy]
conditions:
  10 dB: [{noise: {colour: pink, snr_db: 10}}]
ranked: true
timed: true
optional: true
name: GMM-HMM on PLP
system: hmm-front-ends
variants:
  GMM-HMM for small corpora: {system: hmm-front-ends/small-corpus}
  wav2vec 2.0: {system: best-classifier}
  shipped network: {system: mix/network-classifier}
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
