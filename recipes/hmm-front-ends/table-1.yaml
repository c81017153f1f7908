description: The three front ends alone, with one diagonal Gaussian in each state
extends: hmm-front-ends
name: PLP
features: {deltas: null, cbklt: null}
classifier.hmm: {mixtures: 1, covariance: diagonal}
published: {accuracy: 0.4437}
variants:
  MFCC:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    published: {accuracy: 0.4326}
  LPCC:
    features.plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}
    published: {accuracy: 0.4287}
