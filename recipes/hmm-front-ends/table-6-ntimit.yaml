description: Telephone speech as recorded (NTIMIT), with the front ends alone
extends: hmm-front-ends
name: PLP 18
features: {deltas: null, cbklt: null}
classifier.hmm: {mixtures: 1, covariance: diagonal}
published: {accuracy: 0.3400}
variants:
  PLP 12:
    features.plp.order: 12
    published: {accuracy: 0.3434}
  MFCC 18:
    features.plp: {mfcc: {order: 18, window_ms: 20, hop_ms: 10}}
    published: {accuracy: 0.2981}
  MFCC 12:
    features.plp: {mfcc: {order: 12, window_ms: 20, hop_ms: 10}}
    published: {accuracy: 0.3150}
  LPCC 18:
    features.plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}
    published: {accuracy: 0.3388}
