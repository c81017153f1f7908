"""The contract of a classifier."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from phonekit.data import Array, FloatArray, IntArray, concatenated_ranges
from phonekit.kinds import Classifier, TokenClassifier
from phonekit.testing import samples
from phonekit.testing.contract import Contract, require, require_close

Tokens = tuple[FloatArray, Array, IntArray]


def check_classifier(classifier: object, /, *, skip: Collection[str] = (), **settings: Any) -> None:
    """Hold a classifier, ours or scikit-learn's, to its contract. See `check_feature`.

    >>> check_classifier("knn")
    """
    ClassifierContract(classifier, settings).check(skip)


class ClassifierContract(Contract):
    base: ClassVar = Classifier
    clauses: ClassVar = (
        *("learning", "batches", "silence", "short_input", "rare_class", "refit", "cloning"),
        *("determinism", "saving", "workers"),
    )

    def fit(self, component: Classifier, data: Tokens | None = None) -> Classifier:
        X, y, lengths = data or self._training
        returned = component.fit(X, y, *self._lengths(lengths))
        require(returned is component, "`fit` must return the classifier itself")
        require(set(component.classes_) == set(y), "`classes_` must be the training labels")
        return component

    def output(self, component: Classifier, data: Tokens | None = None) -> Array:
        scores = self.call(component, "log_scores", data)
        shape = len((data or self.test)[1]), len(component.classes_)
        require(scores.shape == shape, f"its scores have the shape {scores.shape}, not {shape}")
        require((scores < np.inf).all(), "its scores hold NaN or +infinity")
        return scores

    def call(self, component: Classifier, method: str, data: Tokens | None = None) -> Array:
        X, _, lengths = data or self.test
        return np.asarray(getattr(component, method)(X, *self._lengths(lengths)))

    def learning(self) -> None:
        best = self.fitted.classes_[self.expected.argmax(axis=1)]
        share = np.mean(best == self.test[1])
        require(
            share > 0.8,
            f"the top score is right for {share:.0%} of three classes that lie well apart. "
            "Higher must be better, in the order of `classes_`",
        )
        agrees = np.array_equal(self.call(self.fitted, "predict"), best)
        require(agrees, "`predict` does not give the class with the top score")

    def batches(self) -> None:
        for kept in (np.arange(len(self.test[1]))[::-2], np.array([3])):
            scores = self.output(self.fitted, _taken(self.test, kept))
            require_close(self.expected[kept], scores, "an item's scores depend on the others")

    def silence(self) -> None:
        """Rows of zeros, and a dimension that never changes in training."""
        X, y, lengths = self.test
        self.output(self.fitted, (samples.read_only(np.zeros_like(X)), y, lengths))
        X, y, lengths = self._training
        flat = samples.read_only(X * (np.arange(X.shape[1]) > 0))
        self.output(self.fit(self.new(), (flat, y, lengths)))

    def short_input(self) -> None:
        self.output(self.fitted, samples.tokens(0, frames=False, each=1))

    def rare_class(self) -> None:
        """One class has a single token, of a single frame."""
        X, y, lengths = self._training
        data = np.vstack([X, X[:1] + 9]), np.append(y, "rare"), np.append(lengths, 1)
        self.output(self.fit(self.new(), data))

    def refit(self) -> None:
        two_classes = _taken(self.test, np.flatnonzero(self.test[1] != samples.LABELS[0]))
        used = self.fit(self.new(), two_classes)
        self.output(used)
        require_close(self.expected, self.output(self.fit(used)), "a second fit recalls the first")

    def cloning(self) -> None:
        cloned = self.fit(clone(self.new()))
        require_close(self.expected, self.output(cloned), "scikit-learn's clone of it differs")

    def _lengths(self, lengths: IntArray) -> list[IntArray]:
        """Return the argument that only a classifier of tokens takes."""
        return [lengths] if self._takes_tokens else []

    @cached_property
    def test(self) -> Tokens:
        return samples.tokens(0, frames=self._takes_tokens, each=10)

    @cached_property
    def _training(self) -> Tokens:
        return samples.tokens(1, frames=self._takes_tokens)

    @cached_property
    def _takes_tokens(self) -> bool:
        return isinstance(self.new(), TokenClassifier)


def _taken(data: Tokens, kept: IntArray) -> Tokens:
    X, y, lengths = data
    rows = concatenated_ranges((np.cumsum(lengths) - lengths)[kept], lengths[kept])
    return samples.read_only(X[rows]), y[kept], lengths[kept]
