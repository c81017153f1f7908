description: Blind segmentation at the peaks of spectral change
name: spectral-change
corpus: {exclude: ["sa[12]"]}
segmenter: spectral-change
metrics: [boundaries]
