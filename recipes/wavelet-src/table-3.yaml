description: SRC against k-NN and an SVM, on TIMIT
extends: wavelet-src/frames
name: src
published: {frame_accuracy: 0.6467, frame_hit_rate: 0.8338, frame_specificity: 0.4597,
            frame_precision: 0.6068, frame_f1: 0.7024, paper_r_value: 0.7063}
variants:
  knn:
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6684, frame_hit_rate: 0.8160, frame_specificity: 0.5208,
                frame_precision: 0.6301, frame_f1: 0.7111, paper_r_value: 0.7277}
  svm:  # the paper calls it very bad, and gives no figures
    classifier: svm
