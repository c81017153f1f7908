# Al-Hassani, Al-Dakkak and Assami (2021). The frame_ scores are the paper's, on balanced frames.
# f1, precision, recall and r_value score the boundaries that it finds in whole utterances.
description: Phone boundaries from wavelet-packet cepstra and sparse representation
name: src
corpus: {exclude: ["sa[12]"]}
split: {max_train: 380, max_test: 100}
rate: 16000
features:
  - unit-power  # not in the paper: without it, the recording's gain decides who is a neighbour
  - preemphasis
  - wp-erb: {wavelet: coif5, window_ms: 16, hop_ms: 4}
items:
  boundary-frames: {tolerance_ms: 10, train_per_class: 20000, test_per_class: 3000}
classifier:
  src: {tau: 0.98}
segmenter: boundary-classifier
metrics: [frame-detection, boundaries]
published: {frame_accuracy: 0.6467, frame_hit_rate: 0.8338, frame_specificity: 0.4597,
            frame_precision: 0.6068, frame_f1: 0.7024}
variants:
  knn:  # on frames only; wavelet-src/segmenter has it on whole utterances
    classifier: {knn: {k: 80}}
    segmenter: null
    metrics: [frame-detection]
    published: {frame_accuracy: 0.6684, frame_hit_rate: 0.8160, frame_specificity: 0.5208,
                frame_precision: 0.6301, frame_f1: 0.7111}
