"""Our models as hmmlearn's, and Baum-Welch training through it."""

from typing import Any

import numpy as np
from hmmlearn.hmm import GMMHMM

from phonekit import BoolArray, FloatArray, IntArray
from phonekit_classifiers.hmm import topology
from phonekit_classifiers.hmm.em import VARIANCE_FLOOR, MixtureEstimator
from phonekit_classifiers.hmm.gaussians import Mixtures
from phonekit_classifiers.hmm.phone_model import PhoneModel

_TRACE = 1e-3  # the frames' worth of prior that keeps a component which gets no frame defined


class ExitingGMMHMM(GMMHMM):  # type: ignore[misc]
    """A `GMMHMM` whose sequences end by leaving a state, with the probabilities `exitprob_`.

    hmmlearn lets a sequence end anywhere for free. Here `transmat_` is conditional on going on,
    and the probability of going on, or at the last frame of leaving, joins each state's density.
    """

    exitprob_: FloatArray

    def score(self, X: FloatArray, lengths: IntArray | None = None) -> float:
        """The log likelihood. A sequence too short to reach the exit has its frames repeated."""
        skip = bool(np.diagonal(self.transmat_, 2).any())
        least = topology.shortest_path(self.n_components, skip=skip)
        lengths = np.array([len(X)] if lengths is None else lengths)
        return float(super().score(*topology.stretched(np.asarray(X), lengths, least=least)))

    def _compute_log_likelihood(self, X: FloatArray) -> FloatArray:
        scores: FloatArray = super()._compute_log_likelihood(X)
        scores[:-1] += np.log1p(-self.exitprob_)
        scores[-1] += topology.logarithm(self.exitprob_)
        return scores

    def _compute_log_weighted_gaussian_densities(self, X: FloatArray, i_comp: int) -> Any:
        with np.errstate(divide="ignore"):  # smaller mixtures are filled up with weights of zero
            return super()._compute_log_weighted_gaussian_densities(X, i_comp)

    def _init(self, X: FloatArray, lengths: IntArray | None = None) -> None:
        """Keep the parameters. hmmlearn would run k-means even where it keeps them."""

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        allowed = self.transitions > 0
        super()._do_mstep(stats)
        exits = np.maximum(stats["post_sum"] - stats["trans"].sum(axis=1), 0)
        counts = np.block([[stats["trans"], exits[:, None]], [stats["start"], 0]])
        self.transitions = topology.transition_probabilities(counts, allowed)

    @property
    def transitions(self) -> FloatArray:
        """Its start, transition and exit probabilities as one matrix of ours."""
        exits = self.exitprob_[:, None]
        return np.block([[self.transmat_ * (1 - exits), exits], [self.startprob_, 0]])

    @transitions.setter
    def transitions(self, matrix: FloatArray) -> None:
        self.startprob_, self.exitprob_ = matrix[-1, :-1], matrix[:-1, -1]
        self.transmat_ = matrix[:-1, :-1] / (1 - self.exitprob_[:, None])


def to_hmmlearn(model: PhoneModel) -> ExitingGMMHMM:
    """The same model in hmmlearn, whose `score` is our log likelihood."""
    mixtures, used = model.mixtures, _used(model.mixtures)
    converted = ExitingGMMHMM(
        *used.shape, covariance_type="full" if mixtures.full else "diag", init_params=""
    )
    rows = np.cumsum(used).reshape(used.shape) - 1
    converted.weights_ = mixtures.weights[rows] * used
    converted.means_, converted.covars_ = mixtures.means[rows], mixtures.covariances[rows]
    converted.n_features, converted.transitions = mixtures.means.shape[1], model.transitions
    converted.weights_prior = 1 + _TRACE * used
    converted.means_prior, converted.means_weight = converted.means_, _TRACE
    return converted


def baum_welch_step(
    model: PhoneModel, X: FloatArray, lengths: IntArray, estimator: MixtureEstimator
) -> tuple[PhoneModel, float]:
    """One iteration by hmmlearn, with priors that shrink covariances toward the pooled one."""
    peer, used = to_hmmlearn(model), _used(model.mixtures)
    dimensions, weight = X.shape[1], estimator.shrinkage
    pooled = estimator.pooled(dimensions)
    # Both come to (scatter + weight * pooled) / (frames + weight) in hmmlearn's M-step.
    if estimator.full:
        peer.covars_prior, peer.covars_weight = weight * pooled, weight - dimensions - 2
    else:
        peer.covars_prior, peer.covars_weight = (weight - 3) / 2, weight / 2
    peer.n_iter = 1
    peer.fit(X.astype(float), lengths)
    covariances = peer.covars_[used] + VARIANCE_FLOOR * pooled
    mixtures = Mixtures(model.mixtures.sizes, peer.weights_[used], peer.means_[used], covariances)
    return PhoneModel(mixtures, peer.transitions), float(peer.monitor_.history[-1])


def _used(mixtures: Mixtures) -> BoolArray:
    """(states, most components): which places of hmmlearn's rectangular arrays hold a component."""
    return np.arange(mixtures.sizes.max()) < mixtures.sizes[:, None]
