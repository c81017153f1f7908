# tools/train_default_model.py labels the corpus and trains this. See docs/model-card.md.
description: The shipped acoustic network, trained from scratch on timed phones
name: default
augment:
  - snap-labels:  # chosen on the TIMIT sample's dr1 to dr3; it only moves boundaries
      segmenter: {spectral-change: {sensitivity: 1, smoothing_ms: 12.5}}
      reach_ms: 30
      pause_reach_ms: 30
      add_above: 1
      least_agreement: 0
segmenter:
  acoustic-net:
    pretrained: false
    steps: 16000
    batch_size: 24
    learning_rate: 0.004
    muon: true
    bfloat16: true
    dropout: 0.05
    tempo: 1.35
    held_out: 0.005
    threshold: 0.2  # set on people's labels, since the held-out ones are a model's
metrics: [boundaries]
