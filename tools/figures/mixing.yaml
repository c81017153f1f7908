- {recipe: compare-classifiers, corpus: timit-sample}
- {recipe: compare-segmenters, corpus: timit-sample}
- {recipe: mix/all-on-segments, corpus: timit-sample}
- {recipe: mix/all-on-frames, corpus: timit-sample}
- recipe: mix/all-on-frames
  corpus: timit-sample
  set: {items.frames.silence: false, sweep: {features.mfcc: [wavelet-rms], classifier: [src, eye]}}
- {recipe: mix/all-on-boundaries, corpus: timit-sample}
- {recipe: mix/all-in-phone-loop, corpus: timit-sample}
- {recipe: mix/all-in-lattice, corpus: an4-digits}
