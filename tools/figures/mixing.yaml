- recipe: compare-classifiers
  corpus: timit-sample
  set: &speakers
    groups: {tuning: ["dr[1-3]-*"], others: ["dr[4-8]-*"]}
  floors: {wav2vec 2.0: {accuracy: 0.89}}
- recipe: compare-segmenters
  corpus: timit-sample
  set: *speakers
  floors: {fine-tuned with wav2vec 2.0: {f1: 0.905}, fine-tuned on boundaries: {f1: 0.86}}
- {recipe: compare-aligners, corpus: timit-sample}
- recipe: compare-classifiers
  corpus: voxangeles
  set: &field {split: {max_train: 200, max_test: 50}, conditions: null}
- {recipe: compare-segmenters, corpus: voxangeles, set: *field}
- {recipe: compare-aligners, corpus: voxangeles, set: *field}
- {recipe: mix/all-on-segments, corpus: timit-sample}
- {recipe: mix/all-on-frames, corpus: timit-sample}
- recipe: mix/all-on-frames
  corpus: timit-sample
  set: {items.frames.silence: false, sweep: {features.mfcc: [wavelet-rms], classifier: [src, eye]}}
- {recipe: mix/all-on-boundaries, corpus: timit-sample}
- {recipe: mix/all-in-phone-loop, corpus: timit-sample}
- {recipe: mix/all-in-lattice, corpus: an4-digits}
