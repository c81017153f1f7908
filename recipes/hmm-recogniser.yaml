description: Continuous phone recognition by a loop of GMM-HMMs with a bigram
extends: hmm-front-ends/small-corpus
name: phone-loop
segmenter: phone-loop
classifier.hmm.prior_weight: 0  # the bigram knows how common each phone is
metrics: [error-rate, boundaries]
