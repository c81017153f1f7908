# The paper does not say so, but these rows are k-NN's: the first is also in its Table 3.
description: WP-ERB against MFCC, on TIMIT
extends: wavelet-src/frames
name: wp-erb
classifier: {knn: {k: 80}}
published: {frame_accuracy: 0.6684, frame_hit_rate: 0.8160, frame_specificity: 0.5208,
            frame_precision: 0.6301, frame_f1: 0.7111, paper_r_value: 0.7277}
variants:
  mfcc:
    features: [unit-power, preemphasis, {mfcc: {order: 24, bands: 24, window_ms: 16, hop_ms: 4}}]
    published: {frame_accuracy: 0.6460, frame_hit_rate: 0.8895, frame_specificity: 0.4025,
                frame_precision: 0.5982, frame_f1: 0.7153, paper_r_value: 0.6886}
