"""A multilayer perceptron, trained the modern way or as the divergence paper trains it.

scikit-learn's has neither dropout nor that paper's squared error and adaptive rate.
"""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge, Gt, Interval, MinLen

from phonekit import Array, Classifier, FloatArray
from phonekit_classifiers.perceptron import Network, train_adam, train_adaptive
from phonekit_classifiers.probabilities import log_softmax
from phonekit_classifiers.scaling import column_statistics
from phonekit_classifiers.validation import rows_to_score, training_rows

_BATCH = 128
_ADAM_STEPS = 2000
_ADAM_EPOCHS = 4, 100  # the least and the most that are chosen to make that many steps
_ADAPTIVE_EPOCHS = 1000
_CURVE_POINTS = 200


class Mlp(Classifier):
    """A multilayer perceptron."""

    hidden: Annotated[
        tuple[Annotated[int, Interval(ge=1, le=10_000)], ...],
        MinLen(1),
        "The number of units in each hidden layer.",
    ] = (256,)
    training: Annotated[
        Literal["adam", "adaptive"],
        "adam: rectified units and a softmax, on cross-entropy in small batches. adaptive: sigmoid "
        "units, on the squared error of all data at once, with momentum and an adaptive rate.",
    ] = "adam"
    epochs: Annotated[
        Annotated[int, Interval(ge=1, le=1_000_000)] | None,
        "Passes over the data. null: 1,000 for adaptive; for adam, 4 to 100 as the data allow.",
    ] = None
    learning_rate: Annotated[
        Annotated[float, Gt(0)] | None,
        "η: the first learning rate. null: 0.003 for adam, and 1 for adaptive.",
    ] = None
    momentum: Annotated[float, Interval(ge=0, lt=1), "α: how much of a step carries on."] = 0.9
    increase: Annotated[
        float, Interval(ge=1, le=2), "η+, for adaptive: the rate's factor when the error falls."
    ] = 1.05
    decrease: Annotated[
        float, Interval(gt=0, lt=1), "η-, for adaptive: the rate's factor when a step is undone."
    ] = 0.7
    dropout: Annotated[
        float,
        Interval(ge=0, le=0.9),
        "For adam: the share of hidden units that each step leaves out; of inputs, half of it.",
    ] = 0.3
    scale: Annotated[bool, "Give each dimension zero mean and unit variance first."] = True
    seed: Annotated[int, Ge(0), "For the first weights, the batches and dropout."] = 0

    def fit(self, X: FloatArray, y: Array) -> Self:
        X, self.classes_, codes = training_rows(self, X, y)
        self.n_features_in_ = X.shape[1]
        if self.scale:
            self.mean_, self.deviation_ = np.array(column_statistics(X), dtype=np.float32)
        X, random = self._scaled(X), np.random.default_rng(self.seed)
        network = Network.initial(self._sizes, sigmoid=self._sigmoid, random=random)
        if self.training == "adaptive":
            curve = train_adaptive(
                network,
                X,
                np.eye(len(self.classes_), dtype=np.float32)[codes],
                epochs=self.epochs or _ADAPTIVE_EPOCHS,
                rate=self.learning_rate or 1.0,
                momentum=self.momentum,
                increase=self.increase,
                decrease=self.decrease,
            )
        else:
            enough = math.ceil(_ADAM_STEPS / math.ceil(len(X) / _BATCH))
            curve = train_adam(
                network,
                X,
                codes,
                epochs=self.epochs or int(np.clip(enough, *_ADAM_EPOCHS)),
                batch=_BATCH,
                rate=self.learning_rate or 0.003,
                momentum=self.momentum,
                dropout=self.dropout,
                random=random,
            )
        self.parameters_, self.curve_ = network.parameters, np.array(curve)
        return self

    def log_scores(self, X: FloatArray) -> FloatArray:
        X = rows_to_score(self, X)
        network = Network(self._sizes, self.parameters_, sigmoid=self._sigmoid)
        sums = network.forward(self._scaled(X))[-1]
        return -np.logaddexp(0, -sums) if self._sigmoid else log_softmax(sums)

    def outputs(self, X: FloatArray) -> FloatArray:
        """Return the output units' values, from 0 to 1. Sigmoid ones need not add up to 1."""
        return np.exp(self.log_scores(X))

    def summary(self) -> dict[str, Any]:
        name = "squared error" if self._sigmoid else "cross-entropy"
        every = math.ceil(len(self.curve_) / _CURVE_POINTS)
        name += f", every {every} epochs" if every > 1 else ""
        return {
            "topology": ":".join(map(str, self._sizes)),
            "epochs": len(self.curve_),
            "training_error": float(self.curve_[-1]),
            "curves": {name: self.curve_[every - 1 :: every].tolist()},
        }

    @property
    def _sigmoid(self) -> bool:
        return self.training == "adaptive"

    @property
    def _sizes(self) -> list[int]:
        return [self.n_features_in_, *self.hidden, len(self.classes_)]

    def _scaled(self, X: FloatArray) -> FloatArray:
        X = np.asarray(X, dtype=np.float32)
        return (X - self.mean_) / self.deviation_ if self.scale else X
