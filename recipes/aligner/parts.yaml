description: What the aligner owes to adapting, on a batch and on each file alone
extends: aligner
variants:
  each file alone: {segmenter.aligner.adapt: file}
  not adapted: {segmenter.aligner.adapt: none}
