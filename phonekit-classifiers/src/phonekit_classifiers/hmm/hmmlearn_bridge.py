"""Our phone models as hmmlearn's, and Baum-Welch training by it.

In hmmlearn a sequence may end in any state, but ours must leave the last one. So a model gets one
more state, the end, which emits only a marker frame far from all data. With that marker appended
to each token, hmmlearn's likelihood is ours.
"""

import logging
import warnings

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray, PhonekitError
from phonekit_classifiers.hmm import topology
from phonekit_classifiers.hmm.em import VARIANCE_FLOOR, MixtureEstimator
from phonekit_classifiers.hmm.gaussians import Mixtures
from phonekit_classifiers.hmm.phone_model import PhoneModel, viterbi_step

try:
    from hmmlearn.hmm import GMMHMM
except ModuleNotFoundError as error:
    raise PhonekitError(
        "This needs hmmlearn, which has no wheel for Python 3.14. With a C++ compiler, run "
        "'pip install hmmlearn'; or use 'training: viterbi'."
    ) from error

_TRACE = 1e-3  # the frames' worth of prior that keeps a component which gets no frame defined
_FAR = 1000.0  # times the largest mean or deviation


class EndingGMMHMM(GMMHMM):  # type: ignore[misc]
    """A `GMMHMM` whose last state is the end of a token. `score` appends the marker itself."""

    def marked(self, X: FloatArray, lengths: IntArray) -> tuple[FloatArray, IntArray]:
        """Return the tokens with the marker after each, as hmmlearn's other methods need them."""
        skip = bool(np.diagonal(self.transmat_, 2).any())
        least = topology.shortest_path(self.n_components - 1, skip=skip)
        X, lengths = topology.stretched(np.asarray(X, dtype=float), lengths, least=least)
        return np.insert(X, np.cumsum(lengths), self.means_[-1, 0], axis=0), lengths + 1

    def score(self, X: FloatArray, lengths: IntArray | None = None) -> float:
        """Return the tokens' log likelihood. Without `lengths`, `X` is one token."""
        tokens = self.marked(X, np.array([len(X)] if lengths is None else lengths))
        with np.errstate(divide="ignore"):  # smaller mixtures are filled up with weights of zero
            return float(super().score(*tokens))


def to_hmmlearn(model: PhoneModel) -> EndingGMMHMM:
    """Return the same model in hmmlearn."""
    ours, dimensions = model.mixtures, model.mixtures.means.shape[1]
    marker = np.full(
        (1, dimensions), _FAR * (1 + np.abs(ours.means).max() + ours.covariances.max())
    )
    # At its mean this Gaussian's density is 1, so the marker adds nothing to a likelihood.
    spread = (np.eye(dimensions) if ours.full else np.ones(dimensions))[None] / (2 * np.pi)
    mixtures = Mixtures.joined([ours, Mixtures(np.array([1]), np.ones(1), marker, spread)])
    used = _used(mixtures)
    rows = np.cumsum(used).reshape(used.shape) - 1
    peer = EndingGMMHMM(
        *used.shape, covariance_type="full" if ours.full else "diag", init_params=""
    )
    peer.weights_ = np.where(used, mixtures.weights[rows], 0)
    peer.means_, peer.covars_ = mixtures.means[rows], mixtures.covariances[rows]
    peer.startprob_ = model.transitions[-1]
    peer.transmat_ = np.vstack([model.transitions[:-1], np.eye(len(used))[-1]])
    peer.weights_prior = np.where(used, 1 + _TRACE, 1)
    return peer


def baum_welch_step(
    model: PhoneModel, X: FloatArray, lengths: IntArray, estimator: MixtureEstimator
) -> tuple[PhoneModel, float]:
    """Return the model after one iteration of hmmlearn's `fit`, and the log likelihood before."""
    if len(X) < len(model.mixtures.sizes):  # hmmlearn refuses fewer frames than states
        return viterbi_step(model, X, lengths, estimator)
    peer, used = to_hmmlearn(model), _used(model.mixtures)
    peer.set_params(n_iter=1, transmat_prior=2, means_prior=peer.means_, means_weight=_TRACE)
    weight, pooled = estimator.shrinkage, estimator.pooled(X.shape[1])
    # Both priors come to (scatter + weight * pooled) / (frames + weight).
    if estimator.full:
        peer.set_params(covars_prior=weight * pooled, covars_weight=weight - X.shape[1] - 2)
    else:
        peer.set_params(covars_prior=(weight - 3) / 2, covars_weight=weight / 2)
    # It warns of few frames, which the priors allow for, and of a k-means that it does not use.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        peer.fit(*peer.marked(X, lengths))
    weights, means, covariances = (p[:-1][used] for p in (peer.weights_, peer.means_, peer.covars_))
    mixtures = Mixtures(model.mixtures.sizes, weights, means, covariances + VARIANCE_FLOOR * pooled)
    transitions = np.vstack([peer.transmat_[:-1], model.transitions[-1]])
    return PhoneModel(mixtures, transitions), float(peer.monitor_.history[-1])


def _used(mixtures: Mixtures) -> BoolArray:
    """Return which places of hmmlearn's (states, components) arrays hold a component."""
    return np.arange(mixtures.sizes.max()) < mixtures.sizes[:, None]
