description: Every aligner, and each paper's parts inside ours, from best to worst
corpus: {exclude: ["sa[12]"]}
metrics: [alignment]
conditions:
  10 dB: [{noise: {colour: pink, snr_db: 10}}]
ranked: true
timed: true
optional: true
# The first three see no times. The network adapts to each test recording alone.
name: shipped network
segmenter: {aligner: {adapt: file}}
variants:
  shipped network, not adapted: {segmenter: {aligner: {adapt: none}}}
  flat start: {segmenter: hmm-aligner, split: {by: transcripts}}
  # The rest learn from the timed labels of the other speakers.
  HMMs from timed labels: {system: hmm-aligner}
  wav2vec 2.0: {system: best-aligner}
  PLP and HMMs:
    segmenter.aligner.network:
      phone-loop:
        bigram_weight: 1  # the aligner uses neither of these, so they need no tuning
        insertion_penalty: 0
        pipeline:
          features: [unit-power, preemphasis, {plp: {window_ms: 20}}, cms, deltas]
          items: segments
          classifier: hmm
  WP-ERB and SRC:
    segmenter.aligner.omissions: false  # SRC scores most classes alike, which looks like a mismatch
    segmenter.aligner.network:
      phone-loop:
        bigram_weight: 1
        insertion_penalty: 0
        pipeline:
          features: [unit-power, preemphasis, {wp-erb: {hop_ms: 10}}]
          items: {frames: {per_class: 100}}
          classifier: src
  MFCC and MLP:
    segmenter.aligner.network:
      phone-loop:
        bigram_weight: 1
        insertion_penalty: 0
        pipeline:
          features: [mfcc, cms, deltas]
          items: frames
          classifier: mlp
  wavelet RMS and the eye:
    segmenter.aligner.network:
      phone-loop:
        bigram_weight: 1
        insertion_penalty: 0
        pipeline:
          features: [{wavelet-rms: {hop_ms: 10}}]
          items: frames
          classifier: eye
