- recipe: hmm-aligner/parts
  corpus: timit-sample
  set: &apart
    groups: {tuning: ["dr[1-3]-*"], others: ["dr[4-8]-*"]}
  floors:
    hmm-aligner: {within_20ms: 0.88}
- recipe: hmm-aligner/flat-start-parts
  corpus: timit-sample
  set: *apart
  floors:
    flat start: {within_20ms: 0.75}
- recipe: hmm-aligner/within-words
  corpus: voxangeles
  set: &languages
    groups: {tuning: ["[a-e]??"], others: ["[f-z]??"]}
  floors:
    within words: {within_20ms: 0.70}
- {recipe: flat-start, corpus: voxangeles, set: *languages}
