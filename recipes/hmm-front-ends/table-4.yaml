description: Cepstral mean subtraction on clean speech, with Δ, ΔΔ, CBKLT and full mixtures
extends: hmm-front-ends
name: PLP, CMS
features:
  - unit-power
  - preemphasis: {coefficient: 0.98}
  - plp: {order: 18, window_ms: 20, hop_ms: 10}
  - cms
  - deltas: {order: 2, width: [2, 1]}
  - cbklt: {dimensions: 22, pieces: 3}
  - unity-variance
published: {accuracy: 0.7100}
variants:
  PLP:
    features.cms: null
    features.cbklt.dimensions: 24
    published: {accuracy: 0.7323}
  MFCC, CMS:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cbklt.dimensions: 25
    published: {accuracy: 0.7288}
  MFCC:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cms: null
    features.cbklt.dimensions: 24
    published: {accuracy: 0.7281}
  LPCC, CMS:
    features.plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cbklt.dimensions: 20
    published: {accuracy: 0.7197}
  LPCC:
    features.plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cms: null
    features.cbklt.dimensions: 20
    published: {accuracy: 0.7221}
