description: Forced alignment by HMMs that learn from the recordings and phone sequences at hand
name: flat start
corpus: {exclude: ["sa[12]"]}
split: {by: transcripts}
segmenter: hmm-aligner
metrics: [alignment]
