description: The frame classifiers as segmenters of whole utterances, at ±20 and ±10 ms
extends: wavelet-src
name: src
published: null
metrics:
  - boundaries: {tolerance_ms: 20, also_ms: [10]}
variants:
  knn: null  # the one of wavelet-src, which scores frames only
  k-nn: {classifier: {knn: {k: 80}}}
  src with context:  # beyond the paper: a frame is joined by those 12 and 24 ms to each side
    features: [unit-power, preemphasis, wp-erb, {context: {frames: 2, step: 3}}]
