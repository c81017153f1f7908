description: WP-ERB against MFCC, on the Arabic Speech Corpus
extends: wavelet-src/table-2
split: {by: utterance, fraction: 0.333, max_train: 200, max_test: 100}
published: {frame_accuracy: 0.6517, frame_hit_rate: 0.7555, frame_specificity: 0.5478,
            frame_precision: 0.6256, frame_f1: 0.6845, paper_r_value: 0.7405}
variants:
  mfcc:
    published: {frame_accuracy: 0.6509, frame_hit_rate: 0.7050, frame_specificity: 0.5967,
                frame_precision: 0.6362, frame_f1: 0.6688, paper_r_value: 0.7415}
