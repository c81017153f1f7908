description: The aligner inside the intervals of IPA words, scored away from pauses
extends: aligner
name: within words
prepare: [word-transcripts]
metrics: [{alignment: {pause_edges: false}}]
