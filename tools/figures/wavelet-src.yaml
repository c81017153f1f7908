- recipe: wavelet-src
  corpus: timit-sample
  set: &apart
    groups: &groups {tuning: ["dr[1-3]-*"], others: ["dr[4-8]-*"]}
  floors:
    src: {frame_accuracy: 0.60, f1: 0.60}
    knn: {frame_accuracy: 0.63}
- recipe: wavelet-src/segmenter
  corpus: timit-sample
  set: *apart
  floors:
    src with context: {f1: 0.75}
- {recipe: wavelet-src/table-2, corpus: timit-sample, set: {repeats: 3}}
- {recipe: wavelet-src/table-3, corpus: timit-sample, set: {repeats: 3}}
- {recipe: wavelet-src/table-4, corpus: timit-sample, set: {repeats: 3}}
- {recipe: wavelet-src/table-5, corpus: timit-sample, set: {repeats: 3}}
- {recipe: wavelet-src/table-6, corpus: timit-sample, set: {repeats: 3}}
- {recipe: wavelet-src/table-7, corpus: timit-sample}
- {recipe: wavelet-src/table-8, corpus: timit-sample}
- {recipe: wavelet-src/reconstruction, corpus: timit-sample, set: {repeats: 1, groups: *groups}}
