description: Every segmenter of phones that needs no transcript, from best to worst
corpus: {exclude: ["sa[12]"]}
metrics: [boundaries]
conditions:
  10 dB: [{noise: {colour: pink, snr_db: 10}}]
ranked: true
timed: true
optional: true
name: shipped network
segmenter: model
variants:
  fine-tuned with wav2vec 2.0: {system: best-segmenter}
  fine-tuned on boundaries: {system: boundary-net}
  fine-tuned on phones: {system: acoustic-net}
  transcriber: {segmenter: transcriber}
  spectral change: {segmenter: spectral-change}
  divergence: {segmenter: divergence}
  Brandt's GLR: {segmenter: glr}
  pruned divergence: {system: mix/pruned-divergence}
  wavelets and SRC: {system: wavelet-src}
  HMM phone loop: {system: hmm-recogniser}
