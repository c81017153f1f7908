description: The paper's own mask, and masks chosen on the training frames by three criteria
extends: graphical-characters
name: by acceptance
published: null
variants:
  the paper's mask 56:
    classifier.eye.bands: [4, 5, 6]
    published: {mean_acceptance: 0.635}
  by margin: {classifier.eye.criterion: margin}
  by accuracy: {classifier.eye.criterion: accuracy}
