description: The aligner from ordinary spelling, scored on both edges of each word
extends: aligner
name: from spelling
prepare: [{spelling: {source: words}}]  # a transcript may join with a hyphen what the reference parts
metrics: [word-edges]
