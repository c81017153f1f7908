description: ''
name: logistic
published: {}
ranked: false
corpus:
  path: /data/c
  test_path: null
  demo: sentences
  tier: null
  channel: null
  include: []
  exclude: []
  fold: null
  silence: ['', sil, SIL, sp, pau, h#, epi, <sil>, '<p:>']
  names: null
  speakers: null
split:
  by: null
  folds: 2
  fraction: null
  train: []
  dev: []
  test: []
  max_train: null
  max_test: null
seed: 0
repeats: 1
rate: 16000
prepare: []
augment: []
conditions:
  noisy:
  - noise: {snr_db: 0.0, colour: white, file: null}
groups: {}
metrics: [accuracy]
features:
- mfcc: {window_ms: 25.0, hop_ms: 10.0, bands: 26, low_hz: 0.0, high_hz: null, window: hamming,
    order: 13, c0: true, lifter: 0}
items:
  segments: {balance: false, per_class: null, seconds_per_class: null, context_ms: 0.0,
    silence: true, copies: 0, jitter_ms: 15.0, non_words: false, non_words_per_word: 3,
    non_word_overlap: 0.75}
classifier:
  logistic: {c: 0.1, iterations: 1000, scale: true}
variants:
  knn:
    extends: null
    corpus:
      path: /data/c
      test_path: null
      demo: sentences
      tier: null
      channel: null
      include: []
      exclude: []
      fold: null
      silence: ['', sil, SIL, sp, pau, h#, epi, <sil>, '<p:>']
      names: null
      speakers: null
    split:
      by: null
      folds: 2
      fraction: null
      train: []
      dev: []
      test: []
      max_train: null
      max_test: null
    seed: 0
    repeats: 1
    rate: 16000
    prepare: []
    augment: []
    conditions:
      noisy:
      - noise: {snr_db: 0.0, colour: white, file: null}
    groups: {}
    metrics: [accuracy]
    features:
    - mfcc: {window_ms: 25.0, hop_ms: 10.0, bands: 26, low_hz: 0.0, high_hz: null,
        window: hamming, order: 13, c0: true, lifter: 0}
    items:
      segments: {balance: false, per_class: null, seconds_per_class: null, context_ms: 0.0,
        silence: true, copies: 0, jitter_ms: 15.0, non_words: false, non_words_per_word: 3,
        non_word_overlap: 0.75}
    classifier:
      knn: {k: null, weights: uniform, metric: euclidean, scale: false}
    published: {}
sweep: {}
