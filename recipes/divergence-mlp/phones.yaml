description: The divergence and GLR tests as detectors of phone boundaries
name: divergence
corpus: {exclude: ["sa[12]"]}
groups: {dr1-dr3: ["dr[1-3]*"], others: ["dr[4-8]*"]}
segmenter: divergence
metrics: [boundaries]
variants:
  divergence, refitted every 1 ms: {segmenter.divergence.refit_ms: 1}
  divergence, order 2: {segmenter.divergence.order: 2}
  GLR: {segmenter: glr}
  GLR, threshold 50: {segmenter: {glr: {threshold: 50}}}
  divergence pruned by spectral change: {segmenter: prune}
