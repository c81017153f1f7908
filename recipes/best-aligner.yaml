description: The aligner with a network that also reads wav2vec 2.0. Needs the extra `neural`
name: best-aligner
corpus: {exclude: ["sa[12]"]}
segmenter:
  aligner:
    network:
      acoustic-net:
        features: [{wav2vec2: {layers: [4, 7]}}]
metrics: [alignment]
