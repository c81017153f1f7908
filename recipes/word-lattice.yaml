description: Labelled words in digit strings, by the best path through the divergence test's boundaries
name: lattice
corpus: {demo: digits, names: "{label}_{speaker}_{take}"}
split: {test: ["*_[0-4]"]}
rate: 8000
prepare: [{join-words: {words: 4}}]
augment: [speed]
segmenter:
  lattice:
    candidates: {divergence: {floor_db: -70}}
    word_bonus: 2
    pause_ms: 300
    linger_ms: 800  # Some recordings of FSDD end in half a second of quiet, labelled as the word.
    joins:
      features: [unit-power, {mfcc: {window_ms: 16, hop_ms: 8}}, {context: {frames: 8, step: 2}}]
      items: {boundary-frames: {outer_silence: true}}
      classifier: mlp
features: [mfcc, {cms: {variance: true}}]
items: {segments: {non_words: true, copies: 2}}
classifier:
  pool: {method: linear, frames: 16, duration: true, classifier: {mlp: {epochs: 20}}}
metrics:
  - boundaries: {tolerance_ms: 90, also_ms: [50]}
  - error-rate: {ignore_silence: true}
