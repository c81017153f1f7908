description: The shipped boundary network, fine-tuned on a labelled corpus
name: boundary-net
corpus: {exclude: ["sa[12]"]}
segmenter: boundary-net
metrics: [boundaries]
