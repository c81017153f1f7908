description: The word lattice on naturally connected digits with pauses, by unheard speakers
extends: word-lattice
corpus: {demo: strings, names: null}
split: {test: []}
prepare: []
