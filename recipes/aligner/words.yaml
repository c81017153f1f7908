description: The aligner from ordinary spelling, scored on both edges of each word
extends: aligner
name: from spelling
prepare: [spelling]
metrics: [word-edges]
