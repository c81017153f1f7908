description: Telephone speech as recorded (NTIMIT), with Δ, ΔΔ, CBKLT and mixtures
extends: hmm-front-ends
name: PLP 18, CMS
features:
  - unit-power
  - preemphasis: {coefficient: 0.98}
  - plp: {order: 18, window_ms: 20, hop_ms: 10}
  - cms
  - deltas: {order: 2, width: [2, 1]}
  - cbklt: {dimensions: 22, pieces: 3}
  - unity-variance
published: {accuracy: 0.6100}
variants:
  PLP 18:
    features.cms: null
    features.cbklt.dimensions: 24
    published: {accuracy: 0.6001}
  PLP 12, CMS:
    features.plp.order: 12
    features.cbklt.dimensions: 18
    published: {accuracy: 0.6111}
  MFCC 18, CMS:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cbklt.dimensions: 18
    published: {accuracy: 0.6064}
  MFCC 18:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cms: null
    features.cbklt.dimensions: 24
    published: {accuracy: 0.5982}
  MFCC 18, CMS, diagonal:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cbklt.dimensions: 18
    classifier.hmm.covariance: diagonal
    published: {accuracy: 0.5876}
  MFCC 18, diagonal:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cms: null
    features.cbklt.dimensions: 24
    classifier.hmm.covariance: diagonal
    published: {accuracy: 0.5632}
  MFCC 12, CMS:
    features.plp: {mfcc: {order: 12, window_ms: 20, hop_ms: 10}}
    features.cbklt.dimensions: 17
    published: {accuracy: 0.6035}
  LPCC 18, CMS:
    features.plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}
    features.cbklt.dimensions: 17
    published: {accuracy: 0.5985}
