# A phone's "character" is the RMS of six wavelet bands. The paper's 63.5% is very likely the share
# of frames inside their own phone's envelope, not that of frames given the right phone.
description: Phones as six-point characters, read by a model of the eye
name: best mask
rate: 11025
features:
  - wavelet-rms: {wavelet: db4, levels: 6}  # 220 samples, with no window and no overlap
items:
  frames: {silence: false, seconds_per_class: 5}
classifier:
  eye: {max_off: 3, criterion: acceptance}  # 42 masks, tried on the training frames
metrics: [acceptance, accuracy]
published: {mean_acceptance: 0.635}
variants:
  all six bands: {classifier.eye.max_off: 0}
