description: Forced alignment by the shipped network, adapted to the recordings at hand
name: aligner
corpus: {exclude: ["sa[12]"]}
split: {by: transcripts}
segmenter: aligner
metrics: [alignment]
