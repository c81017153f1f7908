# tools/train_default_model.py gathers the corpus and trains this. See docs/model-card.md.
description: The shipped boundary network, trained on aligners' labels snapped to spectral change
name: default
corpus:
  exclude: ["ru_???[1235679]"]  # a third of the Russian is enough of one speaker
augment:
  - snap-labels:
      shift_ms: 6
      stops: [p, t, k, b, d, g, ch, jh, pp, tt, kk, bb, dd, gg, c]
segmenter:
  boundary-net: {pretrained: false, steps: 8000, learning_rate: 0.004, tempo: 1.4}
metrics: [boundaries]
