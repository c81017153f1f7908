# The paper's SPGL figures are those of k-NN in its Table 4. They stand here as printed.
description: SRC's solvers, with our exact one for the problem that spgl1 solves
extends: wavelet-src/frames
name: lasso
repeats: 1  # the libraries solve one frame at a time, which is slow
variants:
  omp:
    classifier.src.solver: omp
    published: {frame_accuracy: 0.5946, frame_hit_rate: 0.7761, frame_specificity: 0.4130,
                frame_precision: 0.5693, frame_f1: 0.6568, paper_r_value: 0.6842}
  spgl1, a tenth of the test:
    items.boundary-frames.test_per_class: 300
    classifier.src.solver: spgl1
    published: {frame_accuracy: 0.6670, frame_hit_rate: 0.8124, frame_specificity: 0.5215,
                frame_precision: 0.6294, frame_f1: 0.7093, paper_r_value: 0.7276}
  lasso, the same tenth:
    items.boundary-frames.test_per_class: 300
