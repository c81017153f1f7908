"""The classifier: the class whose model gives a token the highest likelihood."""

from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge, Gt, Interval

from phonekit import (
    Array,
    FloatArray,
    IntArray,
    PhonekitError,
    TokenClassifier,
    concatenated_ranges,
    parallel,
    token_lengths,
)
from phonekit_classifiers.hmm import topology
from phonekit_classifiers.hmm.em import MixtureEstimator
from phonekit_classifiers.hmm.gaussians import Mixtures, Scorer, Whitening
from phonekit_classifiers.hmm.phone_model import (
    Pass,
    PhoneModel,
    initial_model,
    pooled_covariance,
    viterbi_step,
)
from phonekit_classifiers.hmm.trellis import forward
from phonekit_classifiers.probabilities import softmax
from phonekit_classifiers.validation import check_columns, remember_columns

if TYPE_CHECKING:
    from phonekit_classifiers.hmm.hmmlearn_bridge import EndingGMMHMM

_AUTO_FULL_DIMENSIONS = 80
_MOST_FULL_DIMENSIONS = 256
_FRAMES_AT_ONCE = 8192  # bounds the memory of the state scores


class Hmm(TokenClassifier):
    """A left-to-right HMM of Gaussian mixtures for each class.

    A state gets as many components as its frames can support, and every covariance is shrunk
    toward the pooled one, so a class with a single frame still has a sound model.
    """

    states: Annotated[int, Interval(ge=1, le=100), "The emitting states of each model."] = 3
    skip: Annotated[bool, "Let a path pass over one inner state at a time."] = True
    mixtures: Annotated[int, Interval(ge=1, le=1024), "The most components of a state."] = 24
    covariance: Annotated[
        Literal["auto", "full", "diagonal"], "auto is full up to 80 dimensions, then diagonal."
    ] = "auto"
    frames_per_component: Annotated[
        Annotated[int, Ge(2)] | None,
        "The frames that a state needs for each component. By default 8 for each dimension with "
        "full covariances, and 2 with diagonal ones; at least 30.",
    ] = None
    shrinkage: Annotated[
        Annotated[float, Gt(0)] | None,
        "The weight, in frames, that draws a covariance toward the pooled one. By default 12 for "
        "each dimension with full covariances, and 20 with diagonal ones.",
    ] = None
    training: Annotated[
        Literal["viterbi", "baum-welch"], "Baum-Welch runs in hmmlearn, and is far slower."
    ] = "viterbi"
    iterations: Annotated[int, Ge(0), "The most passes of training after the equal parts."] = 8
    tolerance: Annotated[
        float, Ge(0), "A model is done once a pass moves its log likelihood per frame by less."
    ] = 0.01
    prior_weight: Annotated[
        float, Ge(0), "The weight of a class's log frequency in its score; 0 is maximum likelihood."
    ] = 0.0
    seed: Annotated[int, Ge(0), "Seeds the choice of the components' first centres."] = 0

    def fit(self, X: FloatArray, y: Array, lengths: IntArray | None = None) -> Self:
        remember_columns(self, X)
        X = _frames(X)
        lengths = token_lengths(X, lengths)
        if len(y) != len(lengths) or not len(y):
            raise PhonekitError(f"Give one label for each token, not {len(y)} for {len(lengths)}.")
        estimator = self._estimator(X.shape[1])
        states = self.states if lengths.max() > 1 else 1  # single frames have no course in time
        X, lengths = topology.stretched(
            X, lengths, least=topology.shortest_path(states, skip=self.skip)
        )
        self.classes_, codes, self.tokens_ = np.unique(y, return_inverse=True, return_counts=True)
        firsts = np.cumsum(lengths) - lengths
        masks = (codes == code for code in range(len(self.classes_)))
        classes = [(concatenated_ranges(firsts[m], lengths[m]), lengths[m]) for m in masks]
        pooled = pooled_covariance(X, classes, states=states, full=estimator.full)
        whitening = Whitening(X.mean(axis=0, dtype=float), pooled)

        # The largest first, so that no thread is left with one at the end.
        order = np.argsort([-len(rows) for rows, _ in classes])
        train = partial(self._train, X, whitening, estimator, states)
        tokens = [classes[code] for code in order]
        threaded = self.training == "viterbi"  # hmmlearn holds the interpreter's lock
        trained = parallel.in_threads(train, tokens) if threaded else list(map(train, tokens))
        models, curves = zip(*(trained[place] for place in np.argsort(order)), strict=True)

        mixtures = whitening.restored(Mixtures.joined([model.mixtures for model in models]))
        self.components_ = mixtures.sizes.reshape(-1, states)
        self.weights_, self.means_ = mixtures.weights, mixtures.means
        self.covariances_ = mixtures.covariances
        self.transitions_ = np.stack([model.transitions for model in models])
        passes = max(map(len, curves))
        totals = np.sum([curve + curve[-1:] * (passes - len(curve)) for curve in curves], axis=0)
        self.curve_: list[float] = (totals / len(X) + whitening.log_jacobian).tolist()
        self.clear_cached()
        return self

    def log_scores(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        """Return each token's log likelihood plus the weighted log prior: (tokens, classes)."""
        X = self._checked(X)
        least = topology.shortest_path(self.components_.shape[1], skip=self.skip)
        X, lengths = topology.stretched(X, token_lengths(X, lengths), least=least)
        edges = np.concatenate([[0], np.cumsum(lengths)])
        _, firsts = np.unique(edges[:-1] // _FRAMES_AT_ONCE, return_index=True)
        scores, transitions = np.empty((len(lengths), len(self.classes_))), self.log_transitions()
        for first, stop in pairwise([*firsts, len(lengths)]):
            frames = self._scorer(X[edges[first] : edges[stop]]).reshape(
                -1, *self.components_.shape
            )
            scores[first:stop] = forward(frames, lengths[first:stop], transitions)
        scores += self.prior_weight * np.log(self.tokens_ / self.tokens_.sum())
        return scores

    def predict_proba(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        """Return (tokens, classes) probabilities: the softmax of the scores per frame.

        An HMM takes a token's frames for independent, and its plain posteriors are far too sure.
        """
        scores = self.log_scores(X, lengths)
        return softmax(scores / token_lengths(X, lengths)[:, None])

    def state_scores(self, X: FloatArray) -> FloatArray:
        """Return each frame's log density in each state: (frames, classes, states)."""
        return self._scorer(self._checked(X)).reshape(len(X), *self.components_.shape)

    def log_transitions(self) -> FloatArray:
        """Return (classes, states + 1, states + 1): the last row enters, the last column leaves."""
        return topology.logarithm(self.transitions_)

    def model(self, label: Any) -> PhoneModel:
        """Return one class's mixtures and transitions."""
        code, states = self.classes_.tolist().index(label), self.components_.shape[1]
        mixtures = self._mixtures.take(code * states + np.arange(states))
        return PhoneModel(mixtures, self.transitions_[code])

    def to_hmmlearn(self) -> "dict[Any, EndingGMMHMM]":
        """Return each class's model in hmmlearn, whose `score` is the same log likelihood."""
        from phonekit_classifiers.hmm.hmmlearn_bridge import to_hmmlearn

        return {label: to_hmmlearn(self.model(label)) for label in self.classes_.tolist()}

    def summary(self) -> dict[str, Any]:
        sizes, notes = self.components_, []
        if sizes.min() < self.mixtures:
            notes.append(
                f"The data supports fewer than {self.mixtures} components in "
                f"{(sizes < self.mixtures).sum()} of {sizes.size} HMM states: they have "
                f"{sizes.mean():.1f} on average, and at most {sizes.max()}."
            )
        return {
            "covariance": "full" if self._mixtures.full else "diagonal",
            "dimensions": self.means_.shape[1],
            "states": sizes.shape[1],
            "gaussians": int(sizes.sum()),
            "components": dict(zip(map(str, self.classes_), sizes.tolist(), strict=True)),
            "curves": {"log likelihood per frame": self.curve_} if self.curve_ else {},
            "notes": notes,
        }

    @property
    def _mixtures(self) -> Mixtures:
        return Mixtures(self.components_.ravel(), self.weights_, self.means_, self.covariances_)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self._mixtures)

    def _checked(self, X: FloatArray) -> FloatArray:
        """Return the frames as float32, if they have the dimensions and names of training."""
        frames = _frames(X)
        if self.get_state() and frames.shape[1] != self.means_.shape[1]:
            raise PhonekitError(
                f"The HMMs were trained on {self.means_.shape[1]} dimensions, not "
                f"{frames.shape[1]}. Use the same features as in training."
            )
        check_columns(self, X)
        return frames

    def _estimator(self, dimensions: int) -> MixtureEstimator:
        full = self.covariance == "full" or (
            self.covariance == "auto" and dimensions <= _AUTO_FULL_DIMENSIONS
        )
        if full and dimensions > _MOST_FULL_DIMENSIONS:
            raise PhonekitError(
                f"A full covariance in {dimensions} dimensions has "
                f"{dimensions * (dimensions + 1) // 2:,} values, too many to estimate for every "
                f"Gaussian. Reduce the features to {_MOST_FULL_DIMENSIONS} dimensions or fewer, "
                "as 'cbklt' does, or set 'covariance: diagonal'."
            )
        frames = self.frames_per_component or max((8 if full else 2) * dimensions, 30)
        shrinkage = self.shrinkage or (12.0 * dimensions if full else 20.0)
        return MixtureEstimator(self.mixtures, full, frames, shrinkage, self.seed)

    def _train(
        self,
        X: FloatArray,
        whitening: Whitening,
        estimator: MixtureEstimator,
        states: int,
        tokens: tuple[IntArray, IntArray],
    ) -> tuple[PhoneModel, list[float]]:
        """Return one class's model of whitened frames, and its log likelihood before each pass."""
        step: Pass = viterbi_step
        if self.training == "baum-welch":
            from phonekit_classifiers.hmm.hmmlearn_bridge import baum_welch_step

            step = baum_welch_step
        frames, lengths = X[tokens[0]], tokens[1]
        whitened, allowed = whitening.frames(frames), topology.left_to_right(states, skip=self.skip)
        model = initial_model(whitened, lengths, estimator, allowed=allowed, unwhitened=frames)
        curve: list[float] = []
        for _ in range(self.iterations):
            model, likelihood = step(model, whitened, lengths, estimator)
            curve.append(likelihood)
            if len(curve) > 1 and abs(curve[-1] - curve[-2]) < self.tolerance * len(frames):
                break
        return model, curve


def _frames(X: FloatArray) -> FloatArray:
    frames = np.ascontiguousarray(X, dtype=np.float32)
    if frames.ndim != 2 or not np.isfinite(frames).all():
        raise PhonekitError(
            "An HMM takes an array of frames by dimensions with no NaN or infinity."
        )
    return frames
