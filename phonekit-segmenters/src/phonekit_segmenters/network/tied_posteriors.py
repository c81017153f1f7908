"""The network as a classifier for any labels: each state of a class is a mix of its states."""

from typing import Annotated, Self

import numpy as np
from annotated_types import Interval

from phonekit import Array, FloatArray, IntArray, TokenClassifier, parts_of_rows, token_lengths
from phonekit_classifiers import softmax
from phonekit_segmenters.network.acoustic_model import FLOOR
from phonekit_segmenters.network.phone_set import PARTS


class TiedPosteriors(TokenClassifier):
    """Three states for each class, each a learned mix of the columns of a `posteriorgram`."""

    smoothing: Annotated[
        float, Interval(gt=0, le=1e6), "The weight, in frames, of the mean over all classes."
    ] = 1.0

    def fit(self, X: FloatArray, y: Array, lengths: IntArray | None = None) -> Self:
        lengths, posteriors = token_lengths(X, lengths), softmax(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        sums = np.zeros((len(self.classes_), PARTS, X.shape[1]))
        np.add.at(sums, (codes.repeat(lengths), parts_of_rows(lengths, PARTS)), posteriors)
        priors = posteriors.mean(axis=0) + FLOOR
        sums += self.smoothing * priors
        # By Bayes' rule, a posterior over its prior is a likelihood but for the frame's own factor.
        self.weights_ = (sums / sums.sum(axis=2, keepdims=True) / priors).astype(np.float32)
        return self

    def state_scores(self, X: FloatArray) -> FloatArray:
        return np.asarray(np.log(np.tensordot(softmax(X), self.weights_, axes=(1, 2))))

    def log_transitions(self) -> FloatArray:
        onward = np.roll(np.eye(PARTS + 1), 1, axis=1) + np.diag([1.0] * PARTS + [0.0])
        with np.errstate(divide="ignore"):
            chain = np.log(onward / onward.sum(axis=1, keepdims=True))
        return np.tile(chain, (len(self.classes_), 1, 1))

    def log_scores(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        """Return each token's summed scores, with a third of its frames in each state."""
        lengths = token_lengths(X, lengths)
        own = self.state_scores(X)[np.arange(len(X)), :, parts_of_rows(lengths, PARTS)]
        return np.add.reduceat(own, lengths.cumsum() - lengths)
