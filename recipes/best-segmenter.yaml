description: The boundary network, fine-tuned with layers of wav2vec 2.0 beside its spectrogram
name: best-segmenter
corpus: {exclude: ["sa[12]"]}
segmenter:
  boundary-net:
    features: [{wav2vec2: {layers: [4, 7]}}]
metrics: [boundaries]
