- {recipe: compare-classifiers, corpus: timit-sample}
- {recipe: compare-segmenters, corpus: timit-sample}
- {recipe: compare-aligners, corpus: timit-sample}
- recipe: compare-classifiers
  corpus: voxangeles
  set: &field {split: {max_train: 200, max_test: 50}, conditions: null}
- {recipe: compare-segmenters, corpus: voxangeles, set: *field}
- recipe: compare-aligners
  corpus: voxangeles
  set:
    <<: *field
    variants: {flat start: {split: {max_test: 200}}}  # it has no folds, and learns from these
- {recipe: mix/all-on-segments, corpus: timit-sample}
- {recipe: mix/all-on-frames, corpus: timit-sample}
- recipe: mix/all-on-frames
  corpus: timit-sample
  set: {items.frames.silence: false, sweep: {features.mfcc: [wavelet-rms], classifier: [src, eye]}}
- {recipe: mix/all-on-boundaries, corpus: timit-sample}
- {recipe: mix/all-in-phone-loop, corpus: timit-sample}
- {recipe: mix/all-in-lattice, corpus: an4-digits}
