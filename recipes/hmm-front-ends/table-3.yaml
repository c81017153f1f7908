description: CBKLT on LPCC, with one diagonal Gaussian in each state
extends: hmm-front-ends
name: LPCC, Δ, ΔΔ, CBKLT to 14
features: {plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}, cbklt: {dimensions: 14}}
classifier.hmm: {mixtures: 1, covariance: diagonal}
published: {accuracy: 0.5359}
variants:
  LPCC, Δ, ΔΔ:
    features: {cbklt: null}
    published: {accuracy: 0.5319}
  LPCC, Δ, CBKLT to 11:
    features: {deltas: {order: 1}, cbklt: {dimensions: 11}}
    published: {accuracy: 0.5112}
  LPCC, Δ:
    features: {deltas: {order: 1}, cbklt: null}
    published: {accuracy: 0.5141}
  LPCC, CBKLT to 6:
    features: {deltas: null, cbklt: {dimensions: 6}}
    published: {accuracy: 0.4249}
  LPCC:
    features: {deltas: null, cbklt: null}
    published: {accuracy: 0.4287}
