description: The paper's protocol, which its tables share, with SRC on ten draws of balanced frames
extends: wavelet-src
name: src
segmenter: null
repeats: 10
metrics:
  - frame-detection: {paper_r_value: true}
variants: {knn: null}
