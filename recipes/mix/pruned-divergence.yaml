# The divergence test proposes too many boundaries. The wavelet paper's classifier says which stay.
description: Divergence candidates, pruned by the boundary classifier
name: pruned
corpus: {exclude: ["sa[12]"]}
segmenter:
  prune:
    candidates: divergence
    threshold: 0.5
    evidence:
      boundary-classifier:
        threshold: 0.5  # only its curve is used, so it need not choose one
        pipeline:
          features: [unit-power, preemphasis, wp-erb, context: {frames: 2, step: 3}]
          items:
            boundary-frames: {train_per_class: 4000}
          classifier: knn
metrics: [boundaries]
variants:
  all candidates: {segmenter: divergence}
