# k-NN, as in Table 2. The paper prints the precision of MFCC at 10,000 under F1, and no F1.
description: Three sizes of training set, in frames of each class
extends: wavelet-src/frames
name: wp-erb 10,000
items:
  boundary-frames: {train_per_class: 10000, out_of: 30000}
classifier: {knn: {k: 80}}
published: {frame_accuracy: 0.5035, frame_hit_rate: 0.4977, frame_specificity: 0.5093,
            frame_precision: 0.5035, frame_f1: 0.5006, paper_r_value: 0.6448}
variants:
  mfcc 10,000:
    features: [unit-power, preemphasis, {mfcc: {order: 24, bands: 24, window_ms: 16, hop_ms: 4}}]
    published: {frame_accuracy: 0.5653, frame_hit_rate: 0.6650, frame_specificity: 0.4657,
                frame_precision: 0.5547, paper_r_value: 0.6822}
  wp-erb 20,000:
    items.boundary-frames.train_per_class: 20000
    published: {frame_accuracy: 0.6684, frame_hit_rate: 0.8160, frame_specificity: 0.5208,
                frame_precision: 0.6301, frame_f1: 0.7111, paper_r_value: 0.7277}
  mfcc 20,000:
    items.boundary-frames.train_per_class: 20000
    features: [unit-power, preemphasis, {mfcc: {order: 24, bands: 24, window_ms: 16, hop_ms: 4}}]
    published: {frame_accuracy: 0.6460, frame_hit_rate: 0.8895, frame_specificity: 0.4025,
                frame_precision: 0.5982, frame_f1: 0.7153, paper_r_value: 0.6886}
  wp-erb 30,000:
    items.boundary-frames.train_per_class: 30000
    published: {frame_accuracy: 0.6455, frame_hit_rate: 0.7940, frame_specificity: 0.4971,
                frame_precision: 0.6122, frame_f1: 0.6913, paper_r_value: 0.7162}
  mfcc 30,000:
    items.boundary-frames.train_per_class: 30000
    features: [unit-power, preemphasis, {mfcc: {order: 24, bands: 24, window_ms: 16, hop_ms: 4}}]
    published: {frame_accuracy: 0.6063, frame_hit_rate: 0.7976, frame_specificity: 0.4150,
                frame_precision: 0.5769, frame_f1: 0.6695, paper_r_value: 0.6874}
