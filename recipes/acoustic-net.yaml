description: The shipped acoustic network, fine-tuned on timed phones in IPA, ARPAbet or X-SAMPA
name: acoustic-net
corpus: {exclude: ["sa[12]"]}
segmenter: {acoustic-net: {learning_rate: 0.001}}
metrics: [boundaries]
