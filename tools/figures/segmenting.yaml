- recipe: spectral-change
  corpus: timit-sample
  set: &speakers
    groups: {tuning: ["dr[1-3]-*"], others: ["dr[4-8]-*"]}
  floors: {spectral-change: {r_value: 0.81}}
- recipe: spectral-change
  corpus: voxangeles
  set:
    groups: &languages {tuning: ["[a-e]??-*"], others: ["[f-z]??-*"]}
  floors: {spectral-change: {f1: 0.62}}
- recipe: default-segmenter
  corpus: timit-sample
  set: *speakers
  floors: {default: {f1: 0.87, r_value: 0.87}}
- recipe: default-segmenter
  corpus: voxangeles
  set:
    groups: *languages
    conditions: null
    variants:
      whole: {segmenter.model.settings: {stops: whole}}
  floors: {default: {f1: 0.74}, whole: {f1: 0.77}}
- recipe: default-segmenter
  corpus: timit-sample
  set:
    conditions: null
    variants:
      sensitivity 0.2: {segmenter.model.settings: {sensitivity: 0.2}}
      sensitivity 0.8: {segmenter.model.settings: {sensitivity: 0.8}}
- recipe: boundary-net
  corpus: timit-sample
  set: *speakers
  floors: {boundary-net: {f1: 0.86}}
- recipe: best-segmenter
  corpus: timit-sample
  set: *speakers
  floors: {best-segmenter: {f1: 0.905}}
- recipe: best-classifier
  corpus: timit-sample
  set: *speakers
  floors: {best-classifier: {accuracy: 0.89}}
