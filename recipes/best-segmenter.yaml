description: The boundary network, fine-tuned with a layer of wav2vec 2.0 beside its spectrogram
name: best-segmenter
corpus: {exclude: ["sa[12]"]}
segmenter:
  boundary-net:  # chosen on the TIMIT sample's dr1 to dr3, after training on its other speakers
    features: [{wav2vec2: {layers: [5]}}]
    learning_rate: 0.0015
    pair_ms: 25
    held_out: 0
    threshold: 0.15
metrics: [boundaries]
