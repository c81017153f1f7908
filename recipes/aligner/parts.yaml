description: What the aligner owes to adaptation, and what it loses on poor recordings
extends: aligner
conditions:
  10 dB: [{noise: {snr_db: 10}}]
variants:
  each file alone: {segmenter.aligner.adapt: file}
  not adapted: {segmenter.aligner.adapt: none}
