description: Isolated digits, linearly normalised, with the paper's four sets of learning parameters
extends: divergence-mlp/table-2
name: set 1
classifier.pool.method: linear
published: {accuracy: 0.682, error: 0.033, regression: 0.7902}
variants:
  set 2: {published: {accuracy: 0.717, error: 0.027, regression: 0.8349}}
  set 3: {published: {accuracy: 0.743, error: 0.024, regression: 0.8610}}
  set 4: {published: {accuracy: 0.749, error: 0.022, regression: 0.8650}}
