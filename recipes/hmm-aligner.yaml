description: Forced alignment by HMMs trained on timed labels, sharpened by the boundary network
name: hmm-aligner
corpus: {exclude: ["sa[12]"]}
segmenter:
  hmm-aligner:
    classifier: {hmm: {mixtures: 4}}
metrics: [alignment]
