description: Every front end with every classifier, on single frames
extends: all-on-segments.yaml
split: {max_test: 12}
items:
  frames: {per_class: 200}
