description: Simulated telephone speech, with the front ends alone (published figures are NTIMIT's)
extends: hmm-front-ends/table-6-ntimit
prepare:
  - copies: {steps: [[telephone]], keep: false}
