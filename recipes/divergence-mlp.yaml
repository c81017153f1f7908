description: Word boundaries in digit strings by the divergence test, pruned by a neural network
name: fusion
corpus: {demo: digits, names: "{label}_{speaker}_{take}"}
split: {test: ["*_[0-4]"]}
rate: 8000
prepare: [{join-words: {words: 4}}]
segmenter:
  fusion:
    candidates: {divergence: {order: 16, window_ms: 20, bias: 0.2, threshold: 40, floor_db: -70}}
    longest_ms: 450  # The network never saw a span across a join, and trusts the long ones too much.
    margin_ms: 150
    confidence: 0.9
# The paper gives only the size of the network's input: 820 values, here 41 frames of 20 cepstra.
features:
  - mfcc: {order: 20, window_ms: 40, hop_ms: 20}
  - min-max
items: segments
classifier:
  pool:
    method: zero-pad
    frames: 41
    classifier:
      mlp: {hidden: [100], training: adaptive, scale: false, epochs: 1000,
            learning_rate: 1.0, momentum: 0.9, increase: 1.05, decrease: 0.7}
metrics:
  - match-rate: {tolerance_ms: 90, also_ms: [20]}
published: {match: 0.993, omission: 0.007, paper_insertion: 0.362, paper_accuracy: 0.297,
            dropped: 0.104, match_20ms: 0.729}
