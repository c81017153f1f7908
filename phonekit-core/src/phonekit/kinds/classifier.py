"""Classifiers: scikit-learn estimators that give a log score for each class.

They follow scikit-learn's protocol without its base classes, and import it only where it does the
work. That import takes longer than all else in labelling a file with a trained model.
"""

import inspect
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np

from phonekit.data import Array, FloatArray, IntArray
from phonekit.errors import PhonekitError
from phonekit.kinds.code_digest import class_digest
from phonekit.kinds.component import Component


class Classifier(Component):
    """A scikit-learn classifier of fixed vectors. Define `fit` and `log_scores`.

    >>> class Nearest(Classifier):
    ...     def fit(self, X, y):
    ...         self.classes_, self.X_ = np.array(y), np.array(X)
    ...         return self
    ...
    ...     def log_scores(self, X):
    ...         return -np.abs(np.array(X) - self.X_.T)
    >>> Nearest().fit([[0], [9]], ["low", "high"]).predict([[7]]).tolist()
    ['high']
    """

    kind: ClassVar[str] = "classifier"
    if TYPE_CHECKING:  # an annotation would make it a setting
        classes_ = np.array([])

    def fit(self, X: FloatArray, y: Array) -> Self:
        """Learn from `X`, (rows, dimensions), with a label for each row. Set `classes_`."""
        raise NotImplementedError

    def log_scores(self, X: FloatArray) -> FloatArray:
        """Return (rows, classes) log scores, higher being better, in the order of `classes_`."""
        raise NotImplementedError

    def predict(self, X: FloatArray) -> Array:
        """Return the class with the top score for each row of `X`."""
        best = self.log_scores(X).argmax(axis=1)  # first, since it tells if it is not fitted
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: FloatArray) -> FloatArray:
        """Return (rows, classes): the softmax of `log_scores`, which need not be calibrated."""
        return _softmax(self.log_scores(X))

    def score(self, X: FloatArray, y: Array, sample_weight: FloatArray | None = None) -> float:
        """Return the share of the rows of `X` that get their label in `y`."""
        from sklearn.metrics import accuracy_score

        return float(accuracy_score(y, self.predict(X), sample_weight=sample_weight))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return its settings and, if `deep`, those of estimators among them as `outer__inner`."""
        named = inspect.signature(type(self)).parameters.values()
        found = {p.name: getattr(self, p.name) for p in named if p.kind != p.VAR_KEYWORD}
        for name, part in list(found.items()) if deep else ():
            if hasattr(part, "get_params") and not isinstance(part, type):
                found |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return found

    def set_params(self, **params: Any) -> Self:
        """Change settings, named as `get_params` names them."""
        from sklearn.base import BaseEstimator

        if unknown := {key.partition("__")[0] for key in params} - self.get_params().keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r} for {self}.")
        BaseEstimator.set_params(self, **params)
        return self

    def get_metadata_routing(self) -> Any:
        """Return scikit-learn's record of the further arguments that it takes."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=None)
        return request

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


class TokenClassifier(Classifier):
    """A classifier of tokens: runs of `lengths` rows, as in hmmlearn, with one label for each run.

    Without `lengths`, every row is a token.

    >>> tokens = phonekit.classifier("pool", classifier="logistic")
    >>> tokens.fit(np.array([[0.0], [1], [8], [9]]), ["a", "b"], lengths=[2, 2]).classes_.tolist()
    ['a', 'b']
    """

    def fit(self, X: FloatArray, y: Array, lengths: IntArray | None = None) -> Self:
        """Learn from `X`, (frames, dimensions), with a label for each token. Set `classes_`."""
        raise NotImplementedError

    def log_scores(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        """Return (tokens, classes) log scores, higher being better."""
        raise NotImplementedError

    def predict(self, X: FloatArray, lengths: IntArray | None = None) -> Array:
        best = self.log_scores(X, lengths).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        return _softmax(self.log_scores(X, lengths))


class Adapter(TokenClassifier):
    """A token classifier made of a classifier of fixed vectors. Define `fit` and `through`.

    A pipeline whose items are tokens puts such a classifier into the default "classifier adapter".

    >>> isinstance(phonekit.classifier("pool", classifier="knn"), Adapter)
    True
    """

    classifier: Annotated[Classifier, "The classifier of fixed vectors."]

    def through(self, method: str, X: FloatArray, lengths: IntArray) -> Any:
        """Return what a method of the inner classifier gives for each token."""
        raise NotImplementedError


def _softmax(scores: FloatArray) -> FloatArray:
    from scipy.special import softmax

    # A row in which every class is impossible comes out even.
    return np.asarray(softmax(np.nan_to_num(scores, neginf=-1e30), axis=1))


def token_lengths(X: FloatArray, lengths: IntArray | None) -> IntArray:
    """Return `lengths` as an array, having checked that they add up to the rows of `X`.

    >>> token_lengths(np.zeros((2, 13)), None).tolist()
    [1, 1]
    """
    counts = np.ones(len(X), dtype=np.intp) if lengths is None else np.asarray(lengths, np.intp)
    if counts.sum() != len(X) or (counts < 1).any():
        raise PhonekitError(f"lengths must be positive and add up to the {len(X)} rows of X.")
    return counts


@runtime_checkable
class StateScorer(Protocol):
    """A classifier whose classes are chains of states, as recognisers and aligners need.

    >>> isinstance(phonekit.classifier("hmm"), StateScorer)
    True
    """

    def state_scores(self, X: FloatArray) -> FloatArray:
        """Return (frames, classes, states): each frame's log score in each state."""

    def log_transitions(self) -> FloatArray:
        """Return (classes, states + 1, states + 1). The last row enters, the last column leaves."""


class Adapted(Classifier):
    """A scikit-learn classifier as a component. Define `template`.

    Its state is its training vectors: loading a model fits it again, so that no pickle is needed.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> class Bayes(Adapted):
    ...     def template(self):
    ...         return GaussianNB()
    >>> Bayes().fit([[0], [1], [8], [9]], list("aabb")).predict([[7]]).tolist()
    ['b']
    """

    def template(self) -> Any:
        """Return the estimator, not yet fitted. `X_` and `y_` are set by then."""
        raise NotImplementedError

    @cached_property
    def _fitted(self) -> Any:
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(self)
        return self.template().fit(self.X_, self.y_)

    def fit(self, X: FloatArray, y: Array) -> Self:
        from sklearn.utils.validation import validate_data

        self.clear_cached()
        self.X_, self.y_ = validate_data(self, X, y)
        self.classes_ = self._fitted.classes_
        return self

    def log_scores(self, X: FloatArray) -> FloatArray:
        from sklearn.utils.validation import validate_data

        X = validate_data(self, X, reset=False) if hasattr(X, "columns") else X
        if hasattr(self._fitted, "predict_proba"):
            # The floor keeps a class with no vote finite, so that sums of scores still rank.
            return np.asarray(np.log(np.maximum(self._fitted.predict_proba(X), 1e-12)))
        if hasattr(self._fitted, "decision_function"):
            margins = np.asarray(self._fitted.decision_function(X))
            return np.column_stack([-margins, margins]) / 2 if margins.ndim == 1 else margins
        return np.where(self._fitted.predict(X)[:, None] == self.classes_, 0.0, -1.0)

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))  # a worker should not have to fit again


class Foreign(Adapted):
    """Any scikit-learn classifier, as it was registered or passed in."""

    estimator: Any

    def template(self) -> Any:
        from sklearn.base import clone

        return clone(self.estimator)

    def fingerprint(self) -> object:
        return class_digest(type(self.estimator)), self.estimator.get_params()
