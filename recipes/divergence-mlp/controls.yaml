description: The fusion beside the divergence test alone, and beside dropping as many points at random
extends: divergence-mlp
published: null
variants:
  divergence:
    segmenter: &divergence {divergence: {floor_db: -70}}
  as many at random:
    segmenter:
      thin:
        candidates: *divergence
        like:  # The system of the first row.
          fusion:
            candidates: *divergence
            longest_ms: 450
            pipeline:
              features: [{mfcc: {order: 20, window_ms: 40, hop_ms: 20}}, min-max]
              items: segments
              classifier:
                pool:
                  method: zero-pad
                  frames: 41
                  classifier:
                    mlp: {hidden: [100], training: adaptive, scale: false, epochs: 1000,
                          learning_rate: 1.0}
