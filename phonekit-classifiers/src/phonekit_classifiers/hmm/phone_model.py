"""One class's HMM and its training: EM on equal parts of its tokens, then re-estimation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray
from phonekit_classifiers.hmm import topology
from phonekit_classifiers.hmm.em import MixtureEstimator, mean_and_scatter
from phonekit_classifiers.hmm.gaussians import Mixtures, log_densities
from phonekit_classifiers.hmm.trellis import viterbi

_INITIAL_ITERATIONS = 4


@dataclass(frozen=True, eq=False)
class PhoneModel:
    """A mixture for each state, and the transition probabilities as `topology` lays them out."""

    mixtures: Mixtures
    transitions: FloatArray


Pass = Callable[[PhoneModel, FloatArray, IntArray, MixtureEstimator], tuple[PhoneModel, float]]
"""One iteration on whitened tokens: the new model, and the old one's log likelihood."""


def initial_model(
    X: FloatArray,
    lengths: IntArray,
    estimator: MixtureEstimator,
    *,
    allowed: BoolArray,
    unwhitened: FloatArray,
) -> PhoneModel:
    """Return a model whose states are fitted to equal parts of every token."""
    mixtures = []
    for rows in topology.equal_parts(lengths, len(allowed) - 1):
        frames = X[rows]
        mixture = estimator.initial(frames, unwhitened[rows])
        for _ in range(_INITIAL_ITERATIONS if mixture.sizes[0] > 1 else 0):
            mixture = estimator.step(mixture, frames)
        mixtures.append(mixture)
    transitions = topology.transition_probabilities(np.zeros(allowed.shape), allowed)
    return PhoneModel(Mixtures.joined(mixtures), transitions)


def viterbi_step(
    model: PhoneModel, X: FloatArray, lengths: IntArray, estimator: MixtureEstimator
) -> tuple[PhoneModel, float]:
    """Return the model after one pass of Viterbi training, and the log likelihood before.

    The tokens are aligned, and each state is then updated on the frames that it was given.
    """
    states = len(model.mixtures.sizes)
    scores = log_densities(model.mixtures, X)
    path, likelihood = viterbi(scores, lengths, topology.logarithm(model.transitions))
    mixtures = [
        estimator.step(model.mixtures.take(np.array([state])), X[path == state])
        for state in range(states)
    ]
    counts = topology.count_transitions(path, lengths, states)
    transitions = topology.transition_probabilities(counts, model.transitions > 0)
    return PhoneModel(Mixtures.joined(mixtures), transitions), likelihood


def pooled_covariance(
    X: FloatArray, classes: Sequence[tuple[IntArray, IntArray]], *, states: int, full: bool
) -> FloatArray:
    """Return the covariance within states, given each class's rows and token lengths.

    It is shrunk toward the overall variances, so it has full rank however few the frames are.
    """
    means, frames, within = [], 0, np.zeros(X.shape[1:] * (2 if full else 1))
    for rows, lengths in classes:
        for part in topology.equal_parts(lengths, states):
            mean, scatter = mean_and_scatter(X[rows[part]], full=full)
            within += scatter
            means.append(mean)
            frames += len(part)
    dimensions = X.shape[1]
    overall = (np.diag(within) if full else within) / frames + np.var(means, axis=0)
    overall[np.ptp(X, axis=0) == 0] = 1.0
    prior = np.diag(overall) if full else overall
    return np.asarray((within + dimensions * prior) / (frames + dimensions))
