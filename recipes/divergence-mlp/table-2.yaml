description: Isolated digits, zero-padded, with the paper's four sets of learning parameters
extends: divergence-mlp
name: set 1
segmenter: null
# The paper's words were cut by hand. Padding needs them to start together.
prepare: [trim-words]
classifier.pool.classifier.mlp: {learning_rate: 0.25, momentum: 0.5}
metrics: [accuracy, network-fit]
published: {accuracy: 0.9870, error: 0.016, regression: 0.9066}
variants:
  set 2:
    classifier.pool.classifier.mlp: {learning_rate: 0.5, momentum: 0.75}
    published: {accuracy: 0.9890, error: 0.014, regression: 0.9191}
  set 3:
    classifier.pool.classifier.mlp: {learning_rate: 1.0, momentum: 0.9}
    published: {accuracy: 0.9905, error: 0.012, regression: 0.9272}
  set 4:
    classifier.pool.classifier.mlp: {learning_rate: 0.1, momentum: 0.9}
    published: {accuracy: 0.9900, error: 0.012, regression: 0.9277}
