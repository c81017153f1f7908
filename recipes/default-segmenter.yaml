description: The shipped acoustic network, as `phonekit segment` uses it
name: default
corpus: {exclude: ["sa[12]"]}
segmenter: model
metrics: [boundaries]
conditions:
  telephone: [telephone]
  20 dB SNR: [{noise: {snr_db: 20}}]
  10 dB SNR: [{noise: {snr_db: 10}}]
  rumble: [{noise: {colour: brown, snr_db: 0}}]
