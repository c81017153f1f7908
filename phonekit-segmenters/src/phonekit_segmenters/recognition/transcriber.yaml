description: Phones in broad IPA with no transcript, by the shipped acoustic model
name: transcriber
segmenter: transcriber
metrics: [{error-rate: {ignore_silence: true}}, boundaries]
