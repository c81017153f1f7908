# The HMM paper's best system, with the wavelet paper's front end in place of PLP.
description: Isolated phones by wavelet-packet cepstra and GMM-HMMs
extends: hmm-front-ends
name: WP-ERB
features.plp:
  wp-erb: {window_ms: 16, hop_ms: 10}
