description: The paper's Viterbi training beside Baum-Welch, which hmmlearn runs
extends: hmm-front-ends
name: Viterbi
classifier.hmm: {iterations: 3}
variants:
  Baum-Welch:
    classifier.hmm.training: baum-welch
    published: null
