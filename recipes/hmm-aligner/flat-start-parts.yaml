description: What a flat start owes to the boundary network and to its passes
extends: flat-start
variants:
  blind curve: {segmenter.hmm-aligner.boundaries: spectral-change}
  no curve: {segmenter.hmm-aligner.boundaries: null}
  one pass: {segmenter.hmm-aligner.passes: 1}
