- recipe: hmm-front-ends/choices
  corpus: timit-sample
  set:
    groups: &groups {tuning: ["dr[1-3]-*"], others: ["dr[4-8]-*"]}
  floors: {as shipped: {accuracy: 0.60}}
- recipe: hmm-front-ends/small-corpus
  corpus: timit-sample
  set: {groups: *groups}
  floors: {small-corpus: {accuracy: 0.65}}
- recipe: hmm-recogniser
  corpus: timit-sample
  set: {groups: *groups}
  floors: {phone-loop: {error_rate: 0.48}}
- {recipe: hmm-front-ends/table-1, corpus: timit-sample}
- {recipe: hmm-front-ends/table-2, corpus: timit-sample}
- {recipe: hmm-front-ends/table-3, corpus: timit-sample}
- {recipe: hmm-front-ends/table-3, corpus: timit-sample, set: {features.cbklt.pieces: 1}}
- {recipe: hmm-front-ends/table-4, corpus: timit-sample}
- {recipe: hmm-front-ends/table-5, corpus: timit-sample}
- {recipe: hmm-front-ends/table-6, corpus: timit-sample}
- {recipe: compare-front-ends, corpus: timit-sample}
