description: The fusion and its controls on naturally connected digits, by unheard speakers
extends: divergence-mlp/controls
corpus: {demo: strings, names: null}
split: {test: []}
prepare: []
