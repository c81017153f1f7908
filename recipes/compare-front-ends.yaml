description: Front ends against noise, trained on clean speech and tested on the same noisy speech
name: mfcc
corpus: {exclude: ["sa[12]"], fold: timit-39}
features:
  - unit-power
  - preemphasis: {coefficient: 0.98}
  - mfcc: {order: 13, window_ms: 20, hop_ms: 10}
  - cms
  - deltas: {order: 2}
items: segments
classifier:
  hmm: {mixtures: 24, covariance: full}
conditions:
  white 20 dB: [{noise: {colour: white, snr_db: 20}}]
  white 10 dB: [{noise: {colour: white, snr_db: 10}}]
  white 0 dB: [{noise: {colour: white, snr_db: 0}}]
  pink 10 dB: [{noise: {colour: pink, snr_db: 10}}]
metrics: [accuracy]
ranked: true
variants:
  plp: {features.mfcc: {plp: {order: 13, window_ms: 20, hop_ms: 10}}}
  lpcc: {features.mfcc: {lpcc: {order: 13, window_ms: 20, hop_ms: 10}}}
  log-mel: {features.mfcc: {log-mel: {bands: 24, window_ms: 20, hop_ms: 10}}}
  wp-erb: {features.mfcc: {wp-erb: {hop_ms: 10}}}
