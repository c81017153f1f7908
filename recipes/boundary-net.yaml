description: The shipped network, fine-tuned on a corpus's boundaries
name: boundary-net
corpus: {exclude: ["sa[12]"]}
segmenter: boundary-net
metrics: [boundaries]
