description: SRC against k-NN and an SVM, on the Arabic Speech Corpus
extends: wavelet-src/table-3
split: {by: utterance, fraction: 0.333, max_train: 200, max_test: 100}
published: {frame_accuracy: 0.6433, frame_hit_rate: 0.7410, frame_specificity: 0.5457,
            frame_precision: 0.6199, frame_f1: 0.6751, paper_r_value: 0.7272}
variants:
  knn:
    published: {frame_accuracy: 0.6517, frame_hit_rate: 0.7555, frame_specificity: 0.5478,
                frame_precision: 0.6256, frame_f1: 0.6845, paper_r_value: 0.7405}
