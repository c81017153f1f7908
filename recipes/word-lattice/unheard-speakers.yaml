description: The word lattice on speakers that it was not trained on
extends: word-lattice
split: {by: speaker, folds: 6, test: []}
