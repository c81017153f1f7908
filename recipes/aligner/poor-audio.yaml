description: What the aligner loses on poor recordings, each of which it adapts to alone
extends: aligner
segmenter: {aligner: {adapt: file}}
metrics: [{alignment: {tolerances_ms: [25, 20]}}]
conditions:
  10 dB: [{noise: {snr_db: 10}}]
  rumble: [{noise: {colour: brown, snr_db: 0}}]
  telephone: [telephone]
