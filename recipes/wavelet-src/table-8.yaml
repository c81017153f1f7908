# The paper sets these frame scores, which are k-NN's, against two networks' scores on boundaries
# at ±20 ms: F1 0.9222 (Kreuk et al.) and 0.8960 (Franke et al.). Only `f1` is of their kind.
# What it prints as the hit rate is its accuracy.
description: The proposed system on balanced frames, and on boundaries as other systems are scored
extends: wavelet-src
name: proposed
classifier: {knn: {k: 80}}
metrics:
  - frame-detection: {paper_r_value: true}
  - boundaries: {tolerance_ms: 20, also_ms: [10]}
published: {frame_accuracy: 0.6670, frame_precision: 0.6294, frame_f1: 0.7093, paper_r_value: 0.7276}
variants: {knn: null}
