description: The divergence test before and after fusion, at tolerances from 10 to 90 ms
extends: divergence-mlp
name: fusion
metrics:
  - match-rate: {tolerance_ms: 90, also_ms: [10, 20, 30, 40, 50, 60, 70, 80, 90]}
published: {
  match_10ms: 0.352, omission_10ms: 0.648, paper_insertion_10ms: 0.533, paper_accuracy_10ms: 0.105,
  match_20ms: 0.729, omission_20ms: 0.271, paper_insertion_20ms: 0.432, paper_accuracy_20ms: 0.218,
  match_30ms: 0.863, omission_30ms: 0.137, paper_insertion_30ms: 0.397, paper_accuracy_30ms: 0.258,
  match_40ms: 0.919, omission_40ms: 0.081, paper_insertion_40ms: 0.382, paper_accuracy_40ms: 0.275,
  match_50ms: 0.955, omission_50ms: 0.045, paper_insertion_50ms: 0.372, paper_accuracy_50ms: 0.285,
  match_60ms: 0.973, omission_60ms: 0.027, paper_insertion_60ms: 0.367, paper_accuracy_60ms: 0.291,
  match_70ms: 0.983, omission_70ms: 0.017, paper_insertion_70ms: 0.365, paper_accuracy_70ms: 0.294,
  match_80ms: 0.989, omission_80ms: 0.011, paper_insertion_80ms: 0.363, paper_accuracy_80ms: 0.296,
  match_90ms: 0.993, omission_90ms: 0.007, paper_insertion_90ms: 0.362, paper_accuracy_90ms: 0.297,
}
variants:
  divergence:
    segmenter: {divergence: {floor_db: -70}}
    published: {
      match: 0.995, omission: 0.005, paper_insertion: 0.466, paper_accuracy: 0.266,
      match_10ms: 0.353, omission_10ms: 0.647, paper_insertion_10ms: 0.638, paper_accuracy_10ms: 0.095,
      match_20ms: 0.735, omission_20ms: 0.265, paper_insertion_20ms: 0.535, paper_accuracy_20ms: 0.197,
      match_30ms: 0.875, omission_30ms: 0.125, paper_insertion_30ms: 0.498, paper_accuracy_30ms: 0.234,
      match_40ms: 0.930, omission_40ms: 0.070, paper_insertion_40ms: 0.483, paper_accuracy_40ms: 0.249,
      match_50ms: 0.963, omission_50ms: 0.037, paper_insertion_50ms: 0.475, paper_accuracy_50ms: 0.258,
      match_60ms: 0.979, omission_60ms: 0.021, paper_insertion_60ms: 0.470, paper_accuracy_60ms: 0.262,
      match_70ms: 0.987, omission_70ms: 0.013, paper_insertion_70ms: 0.468, paper_accuracy_70ms: 0.264,
      match_80ms: 0.992, omission_80ms: 0.008, paper_insertion_80ms: 0.467, paper_accuracy_80ms: 0.265,
      match_90ms: 0.995, omission_90ms: 0.005, paper_insertion_90ms: 0.466, paper_accuracy_90ms: 0.266,
    }
