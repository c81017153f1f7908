# tools/train_default_model.py gathers the corpus and trains this. See docs/model-card.md.
description: The shipped boundary network, trained on aligners' labels snapped to spectral change
name: default
corpus:
  exclude: ["ru_???[1235679]"]  # a third of the Russian is enough of one speaker
augment:
  - snap-labels:
      segmenter: {spectral-change: {sensitivity: 1, smoothing_ms: 12.5}}
      shift_ms: 6
      add_above: 0.72
      least_agreement: 0.45
      stops: [p, t, k, b, d, g, ch, jh, pp, tt, kk, bb, dd, gg, c]
segmenter:
  boundary-net:
    pretrained: false
    steps: 6000
    learning_rate: 0.004
    dropout: 0
    tempo: 1.4
    threshold: 0.24  # set on people's labels, since the held-out ones are a model's
metrics: [boundaries]
