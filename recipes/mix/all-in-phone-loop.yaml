description: Every classifier of frames in the phone loop
extends: all-on-frames.yaml
features: [unit-power, mfcc, deltas, standardise]
items.frames.per_class: 100
segmenter: phone-loop
sweep.features.mfcc: null
