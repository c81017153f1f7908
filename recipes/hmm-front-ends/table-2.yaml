description: Δ and ΔΔ on LPCC, under each kind of density
extends: hmm-front-ends
name: diagonal
features: {plp: {lpcc: {order: 18, window_ms: 20, hop_ms: 10}}, deltas: {order: 0}, cbklt: null}
classifier.hmm: {mixtures: 1, covariance: diagonal}
published: {accuracy: 0.4287}
variants:
  diagonal, Δ:
    features.deltas.order: 1
    published: {accuracy: 0.5141}
  diagonal, Δ, ΔΔ:
    features.deltas.order: 2
    published: {accuracy: 0.5319}
  full:
    classifier.hmm: {mixtures: 1, covariance: full}
    published: {accuracy: 0.4876}
  full, Δ:
    features.deltas.order: 1
    classifier.hmm: {mixtures: 1, covariance: full}
    published: {accuracy: 0.6097}
  full, Δ, ΔΔ:
    features.deltas.order: 2
    classifier.hmm: {mixtures: 1, covariance: full}
    published: {accuracy: 0.6368}
  diagonal mixtures:
    classifier.hmm: {mixtures: 24, covariance: diagonal}
    published: {accuracy: 0.5125}
  diagonal mixtures, Δ:
    features.deltas.order: 1
    classifier.hmm: {mixtures: 24, covariance: diagonal}
    published: {accuracy: 0.6486}
  diagonal mixtures, Δ, ΔΔ:
    features.deltas.order: 2
    classifier.hmm: {mixtures: 24, covariance: diagonal}
    published: {accuracy: 0.6718}
  full mixtures:
    classifier.hmm: {mixtures: 24, covariance: full}
    published: {accuracy: 0.5486}
  full mixtures, Δ:
    features.deltas.order: 1
    classifier.hmm: {mixtures: 24, covariance: full}
    published: {accuracy: 0.6830}
  # The paper had too little data for this row.
  full mixtures, Δ, ΔΔ:
    features.deltas.order: 2
    classifier.hmm: {mixtures: 24, covariance: full}
