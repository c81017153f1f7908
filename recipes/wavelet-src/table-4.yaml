description: Six wavelets, each with SRC and k-NN
extends: wavelet-src/frames
name: coif5 src
published: {frame_accuracy: 0.6467, frame_hit_rate: 0.8338, frame_specificity: 0.4597,
            frame_precision: 0.6068, frame_f1: 0.7024, paper_r_value: 0.7063}
variants:
  coif5 knn:
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6670, frame_hit_rate: 0.8124, frame_specificity: 0.5215,
                frame_precision: 0.6294, frame_f1: 0.7093, paper_r_value: 0.7276}
  sym8 src:
    features.wp-erb.wavelet: sym8
    published: {frame_accuracy: 0.6499, frame_hit_rate: 0.8536, frame_specificity: 0.4462,
                frame_precision: 0.6065, frame_f1: 0.7091, paper_r_value: 0.7027}
  sym8 knn:
    features.wp-erb.wavelet: sym8
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6645, frame_hit_rate: 0.8290, frame_specificity: 0.5001,
                frame_precision: 0.6238, frame_f1: 0.7119, paper_r_value: 0.7208}
  sym6 src:
    features.wp-erb.wavelet: sym6
    published: {frame_accuracy: 0.6459, frame_hit_rate: 0.8374, frame_specificity: 0.4543,
                frame_precision: 0.6055, frame_f1: 0.7028, paper_r_value: 0.7046}
  sym6 knn:
    features.wp-erb.wavelet: sym6
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6475, frame_hit_rate: 0.8077, frame_specificity: 0.4873,
                frame_precision: 0.6117, frame_f1: 0.6962, paper_r_value: 0.7141}
  haar src:
    features.wp-erb.wavelet: haar
    published: {frame_accuracy: 0.6119, frame_hit_rate: 0.6295, frame_specificity: 0.5942,
                frame_precision: 0.6081, frame_f1: 0.6186, paper_r_value: 0.7227}
  haar knn:
    features.wp-erb.wavelet: haar
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6270, frame_hit_rate: 0.5956, frame_specificity: 0.6583,
                frame_precision: 0.6355, frame_f1: 0.6149, paper_r_value: 0.7137}
  db12 src:
    features.wp-erb.wavelet: db12
    published: {frame_accuracy: 0.6464, frame_hit_rate: 0.8347, frame_specificity: 0.4580,
                frame_precision: 0.6063, frame_f1: 0.7024, paper_r_value: 0.7058}
  db12 knn:
    features.wp-erb.wavelet: db12
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6651, frame_hit_rate: 0.8089, frame_specificity: 0.5214,
                frame_precision: 0.6283, frame_f1: 0.7072, paper_r_value: 0.7272}
  db8 src:
    features.wp-erb.wavelet: db8
    published: {frame_accuracy: 0.6438, frame_hit_rate: 0.8248, frame_specificity: 0.4629,
                frame_precision: 0.6056, frame_f1: 0.6984, paper_r_value: 0.7067}
  db8 knn:
    features.wp-erb.wavelet: db8
    classifier: {knn: {k: 80}}
    published: {frame_accuracy: 0.6624, frame_hit_rate: 0.8019, frame_specificity: 0.5229,
                frame_precision: 0.6270, frame_f1: 0.7038, paper_r_value: 0.7270}
