- recipe: aligner/parts
  corpus: timit-sample
  set: &apart
    groups: {tuning: ["dr[1-3]-*"], others: ["dr[4-8]-*"]}
  floors:
    aligner: {within_20ms: 0.935}
    each file alone: {within_20ms: 0.90}
- {recipe: aligner/poor-audio, corpus: timit-sample}
- recipe: aligner/poor-audio
  corpus: timit-sample
  set: {prepare: [{spelling: {source: words}}], metrics: [word-edges]}
- recipe: aligner/words
  corpus: timit-sample
  set: *apart
  floors:
    from spelling: {word_within_25ms: 0.83, word_error_ms: 15}
- recipe: aligner
  corpus: voxangeles
  set: &languages
    groups: {tuning: ["[a-e]??"], others: ["[f-z]??"]}
- {recipe: aligner/within-words, corpus: voxangeles, set: *languages}
- recipe: aligner/words
  corpus: griko
  set:
    corpus.tier: words
    metrics: [{word-edges: {tolerances_ms: [50, 25]}}]
    groups: {tuning: ["?", "??"], others: ["???"]}
- recipe: aligner/words
  corpus: spontaneous
  set: &alone
    metrics: [{word-edges: {tolerances_ms: [50, 25]}}]
    corpus.include: ["*_corpus"]
    segmenter.aligner.adapt: file
    groups: {healthy: ["acoustic*"], cold: ["cold*"]}
- recipe: aligner
  corpus: spontaneous
  set: {<<: *alone, metrics: [{alignment: {tolerances_ms: [50, 20]}}]}
- recipe: hmm-aligner/parts
  corpus: timit-sample
  set: *apart
  floors:
    hmm-aligner: {within_20ms: 0.88}
- recipe: hmm-aligner/flat-start-parts
  corpus: timit-sample
  set: *apart
  floors:
    flat start: {within_20ms: 0.75}
- recipe: hmm-aligner/within-words
  corpus: voxangeles
  set: *languages
  floors:
    within words: {within_20ms: 0.70}
- {recipe: flat-start, corpus: voxangeles, set: *languages}
