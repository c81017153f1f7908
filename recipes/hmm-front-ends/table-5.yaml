description: Simulated telephone speech, with Δ, ΔΔ, CBKLT and mixtures (published figures are NTIMIT's)
extends: hmm-front-ends/table-5-ntimit
prepare:
  - copies: {steps: [[telephone]], keep: false}
