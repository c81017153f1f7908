description: Every segmenter of phones that needs no transcript and no extra, from best to worst
corpus: {exclude: ["sa[12]"]}
metrics: [boundaries]
ranked: true
name: shipped network
segmenter: model
variants:
  spectral change: {segmenter: spectral-change}
  divergence: {segmenter: divergence}
  Brandt's GLR: {segmenter: glr}
  pruned divergence: {system: mix/pruned-divergence}
  wavelets and SRC: {system: wavelet-src}
  HMM phone loop: {system: hmm-recogniser}
