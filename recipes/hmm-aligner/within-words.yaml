description: A flat start inside the intervals of IPA words, scored away from pauses
extends: flat-start
name: within words
prepare: [word-transcripts]
metrics: [{alignment: {pause_edges: false}}]
