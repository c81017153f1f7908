"""scikit-learn's k-NN, SVM and logistic regression as components."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge, Gt
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils import _safe_indexing, check_X_y

from phonekit import Adapted, Array, FloatArray, random_for
from phonekit_classifiers.temperature import calibrated

Scale = Annotated[bool, "Give each dimension zero mean and unit variance first."]
Cost = Annotated[float, Gt(0), "The cost of a training error: scikit-learn's C."]

_SPARE_VOTES = 0.1  # for every class, so that one with no neighbour is unlikely, not impossible


def _scaled(estimator: Any, scale: bool) -> Any:
    return make_pipeline(StandardScaler() if scale else "passthrough", estimator)


class Calibrated(Adapted):
    """The base of classifiers whose probabilities need a temperature, which is found on demand."""

    def predict_proba(self, X: FloatArray) -> FloatArray:
        """Return (rows, classes) probabilities. The first call fits again, to calibrate them."""
        return calibrated(self.log_scores(X), self, self.X_, self.y_)


class Knn(Calibrated):
    """The vote of the k nearest training vectors."""

    k: Annotated[
        int | None, Ge(1), "How many neighbours vote; by default the root of a class's mean size."
    ] = None
    weights: Annotated[
        Literal["uniform", "distance"], "Equal votes, or votes by inverse distance."
    ] = "uniform"
    metric: Annotated[Literal["euclidean", "manhattan", "cosine"], "The distance."] = "euclidean"
    scale: Scale = False

    @property
    def _voters(self) -> int:
        return min(self.k or math.isqrt(len(self.y_) // len(np.unique(self.y_))), len(self.y_))

    def template(self) -> Any:
        neighbours = KNeighborsClassifier(self._voters, weights=self.weights, metric=self.metric)
        return _scaled(neighbours, self.scale)

    def log_scores(self, X: FloatArray) -> FloatArray:
        votes = self._fitted[-1].n_neighbors * np.exp(super().log_scores(X)) + _SPARE_VOTES
        return np.asarray(np.log(votes / votes.sum(axis=1, keepdims=True)))

    def summary(self) -> dict[str, Any]:
        if self.k in (None, self._voters):
            return {"k": self._voters}
        return {"notes": [f"k-NN has fewer than k = {self.k} training vectors, so all vote."]}


class Svm(Calibrated):
    """A support vector machine, one class against another."""

    kernel: Annotated[Literal["rbf", "linear", "poly"], "The kernel."] = "rbf"
    c: Cost = 3.0
    gamma: Annotated[
        float | None, Gt(0), "The kernel's coefficient; by default 1 / the total variance."
    ] = None
    scale: Scale = True
    max_rows: Annotated[
        int, Ge(2), "Train on a random sample of about this size, as time grows with its square."
    ] = 30_000
    seed: Annotated[int, Ge(0), "Seeds that sample."] = 0

    def template(self) -> Any:
        gamma = self.gamma or "scale"
        model = SVC(C=self.c, kernel=self.kernel, gamma=gamma, decision_function_shape="ovo")
        return _scaled(model, self.scale)

    def log_scores(self, X: FloatArray) -> FloatArray:
        """Return each class's votes with scikit-learn's tie-break, in matrix products."""
        margins = super().log_scores(X)
        if len(self.classes_) == 2:
            return margins
        first, second = np.eye(len(self.classes_))[np.array(np.triu_indices(len(self.classes_), 1))]
        lead = margins @ (first - second)
        votes = (margins >= 0) @ first + (margins < 0) @ second
        return np.asarray(votes + lead / (3 * (np.abs(lead) + 1)))

    def fit(self, X: FloatArray, y: Array) -> Self:
        y = check_X_y(X, y)[1]
        self.sampled_ = len(y) > self.max_rows
        if self.sampled_:
            drawn = random_for(self.seed).choice(len(y), self.max_rows, replace=False)
            rows = np.union1d(drawn, np.unique(y, return_index=True)[1])  # no class is lost
            X, y = _safe_indexing(X, rows), y[rows]
        return super().fit(X, y)

    def summary(self) -> dict[str, Any]:
        if not self.sampled_:
            return {}
        return {"notes": [f"The SVM trained on a sample of {self.max_rows:,} vectors (max_rows)."]}


class Logistic(Calibrated):
    """Multinomial logistic regression."""

    c: Cost = 0.1
    iterations: Annotated[int, Ge(1), "The most steps of the optimiser."] = 1000
    scale: Scale = True

    def template(self) -> Any:
        model = LogisticRegression(max_iter=self.iterations)
        # scikit-learn 1.10 replaces C with its inverse, and does not install on Python 3.11.
        penalty = {"alpha": 1 / self.c} if "alpha" in model.get_params() else {"C": self.c}
        return _scaled(model.set_params(**penalty), self.scale)
