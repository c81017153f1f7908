- recipe: divergence-mlp/table-2
  corpus: fsdd
  floors: &isolated
    set 1: {accuracy: 0.95}
    set 2: {accuracy: 0.95}
    set 3: {accuracy: 0.95}
    set 4: {accuracy: 0.95}
- {recipe: divergence-mlp/table-3, corpus: fsdd, floors: *isolated}
- {recipe: divergence-mlp/table-4, corpus: fsdd}
- recipe: divergence-mlp/controls
  corpus: fsdd
  floors:
    divergence: {match: 0.99}
    fusion: {match: 0.99, dropped: 0.10}
- {recipe: divergence-mlp/an4-digits, corpus: an4-digits}
- {recipe: divergence-mlp/phones, corpus: timit-sample}
- recipe: word-lattice/parts
  corpus: fsdd
  floors:
    lattice: {f1: 0.95, f1_50ms: 0.88}
- {recipe: word-lattice/unheard-speakers, corpus: fsdd}
- {recipe: word-lattice/an4-digits, corpus: an4-digits}
