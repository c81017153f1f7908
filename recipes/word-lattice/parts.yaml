description: What each part of the word lattice adds
extends: word-lattice
variants:
  no joins: {segmenter.lattice.joins: null}
  no joins, no non-words:
    segmenter.lattice: {joins: null, word_bonus: 0}
    items.segments.non_words: false
  candidates every 40 ms: {segmenter.lattice.candidates: {grid: {step_ms: 40}}}
