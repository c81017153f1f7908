"""Left-to-right hidden Markov models with Gaussian mixtures, one for each class."""
