description: What each part of the aligner adds, when it is trained on timed labels
extends: hmm-aligner
variants:
  blind curve: {segmenter.hmm-aligner.boundaries: spectral-change}
  no curve: {segmenter.hmm-aligner.boundaries: null}
  tied models alone: {segmenter.hmm-aligner.classifier: null}
