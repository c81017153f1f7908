"""A multilayer perceptron as plain arrays: its outputs, its gradient and two ways to train it."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from phonekit import FloatArray, IntArray
from phonekit_classifiers.probabilities import softmax

_TOLERATED_GROWTH = 1.04  # of the error in one epoch, before the adaptive rule undoes the step
_NO_ERROR = 1e-10  # on separable data the rate would otherwise grow until it overflows
_SQUARES_DECAY, _EPSILON = 0.999, 1e-8  # Adam's β2 and ε


def logistic(sums: FloatArray) -> FloatArray:
    """Return 1 / (1 + exp(-x)), which is 0 where that exponential overflows."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-sums)))


class Network:
    """Layers of the given sizes. Their weights and biases are views of one flat vector."""

    def __init__(self, sizes: Sequence[int], parameters: FloatArray, *, sigmoid: bool) -> None:
        self.sizes, self.parameters, self.sigmoid = sizes, parameters, sigmoid
        self.layers = list(self._split(parameters))

    @classmethod
    def initial(
        cls, sizes: Sequence[int], *, sigmoid: bool, random: np.random.Generator
    ) -> "Network":
        """Return a network with random weights, uniform within ±1 / sqrt(inputs).

        No unit starts out saturated. Sigmoid outputs start near chance: from one half, momentum
        would carry them all to zero, where they stop learning.
        """
        parts = [random.uniform(-1, 1, (m + 1) * n) / math.sqrt(m) for m, n in pairwise(sizes)]
        parts[-1][-sizes[-1] :] = -math.log(sizes[-1])
        return cls(sizes, np.concatenate(parts, dtype=np.float32), sigmoid=sigmoid)

    def forward(self, X: FloatArray, masks: Sequence[FloatArray] = ()) -> list[FloatArray]:
        """Return the inputs, each hidden layer's outputs, and the last layer's sums.

        `masks` multiply the hidden layers' outputs, for dropout in rectified units.
        """
        values = [X]
        for index, (weights, biases) in enumerate(self.layers):
            sums: FloatArray = values[-1] @ weights
            sums += biases
            if index < len(self.layers) - 1:
                sums = logistic(sums) if self.sigmoid else np.maximum(sums, 0, out=sums)
                if masks:
                    sums *= masks[index]
            values.append(sums)
        return values

    def gradient(
        self, values: Sequence[FloatArray], slopes: FloatArray, masks: Sequence[FloatArray] = ()
    ) -> FloatArray:
        """Return a loss's gradient with respect to the flat vector of parameters.

        `values` are what `forward` returned, and `slopes` the loss's derivatives by the last sums.
        """
        gradient = np.empty_like(self.parameters)
        for index, (weights, biases) in reversed(list(enumerate(self._split(gradient)))):
            inputs = values[index]
            np.matmul(inputs.T, slopes, out=weights)
            np.matmul(np.ones(len(slopes), slopes.dtype), slopes, out=biases)  # faster than `sum`
            if index:
                slopes = slopes @ self.layers[index][0].T
                slopes *= inputs * (1 - inputs) if self.sigmoid else inputs > 0
                if masks:
                    slopes *= masks[index - 1]
        return gradient

    def _split(self, flat: FloatArray) -> Iterator[tuple[FloatArray, FloatArray]]:
        for inputs, units in pairwise(self.sizes):
            size = (inputs + 1) * units
            layer, flat = flat[:size], flat[size:]
            yield layer[:-units].reshape(inputs, units), layer[-units:]


def squared_error(network: Network, X: FloatArray, targets: FloatArray) -> tuple[float, FloatArray]:
    """Return the mean squared error of the sigmoid outputs, and its gradient."""
    values = network.forward(X)
    outputs = logistic(values[-1])
    errors = outputs - targets
    slopes = 2 / errors.size * errors * outputs * (1 - outputs)
    return float(np.mean(errors**2, dtype=float)), network.gradient(values, slopes)


def train_adaptive(
    network: Network,
    X: FloatArray,
    targets: FloatArray,
    *,
    epochs: int,
    rate: float,
    momentum: float,
    increase: float,
    decrease: float,
) -> list[float]:
    """Train in place by batch gradient descent, and return each epoch's squared error.

    The rate grows by the factor `increase` when the error falls. A step that raises the error by
    over 4% is undone, the rate is multiplied by `decrease`, and the momentum is cleared.
    """
    error, gradient = squared_error(network, X, targets)
    step, curve = np.zeros_like(gradient), []
    for _ in range(epochs):
        step = momentum * step - rate * gradient
        before = network.parameters.copy()
        network.parameters += step
        new_error, new_gradient = squared_error(network, X, targets)
        if new_error <= _TOLERATED_GROWTH * error:
            rate *= increase if new_error < error else 1
            error, gradient = new_error, new_gradient
        else:
            network.parameters[:], step[:] = before, 0
            rate *= decrease
        curve.append(error)
        if error < _NO_ERROR:
            break
    return curve


def train_adam(
    network: Network,
    X: FloatArray,
    codes: IntArray,
    *,
    epochs: int,
    batch: int,
    rate: float,
    momentum: float,
    dropout: float,
    random: np.random.Generator,
) -> list[float]:
    """Train in place on each row's class number, and return each epoch's cross-entropy.

    Adam's rate falls to zero along a cosine. Hidden units drop out, and inputs half as often.
    """
    adam, batches, curve = Adam(network.parameters, momentum), math.ceil(len(X) / batch), []
    for _ in range(epochs):
        loss = 0.0
        for rows in np.array_split(random.permutation(len(X)), batches):
            masks = [dropout_mask(len(rows), n, dropout, random) for n in network.sizes[1:-1]]
            inputs = X.take(rows, axis=0)
            inputs *= dropout_mask(len(rows), X.shape[1], dropout / 2, random)
            values = network.forward(inputs, masks)
            slopes, wanted = softmax(values[-1]), (np.arange(len(rows)), codes[rows])
            loss -= float(np.log(slopes[wanted] + 1e-12).sum())
            slopes[wanted] -= 1
            fading = (1 + math.cos(math.pi * adam.steps / (epochs * batches))) / 2
            adam.step(network.gradient(values, slopes / len(rows), masks), rate * fading)
        curve.append(loss / len(X))
    return curve


def dropout_mask(rows: int, units: int, share: float, random: np.random.Generator) -> FloatArray:
    """Return (rows, units) factors with a mean of 1, of which the `share` are zero, to 1/256."""
    # A random byte for each unit: a float would take six times as long to draw.
    draws = random.bit_generator.random_raw(-(-rows * units // 8)).view(np.uint8)
    dropped = round(share * 256)
    kept = draws[: rows * units].reshape(rows, units) >= dropped
    return np.multiply(kept, 256 / (256 - dropped), dtype=np.float32)


class Adam:
    """Kingma and Ba's (2015) optimiser, which changes `parameters` in place. `momentum` is β1.

    It keeps decaying sums in place of their means, which saves two passes over the parameters.
    """

    def __init__(self, parameters: FloatArray, momentum: float) -> None:
        self.parameters, self.momentum, self.steps = parameters, momentum, 0
        self._sum, self._squares = np.zeros_like(parameters), np.zeros_like(parameters)

    def step(self, gradient: FloatArray, rate: float) -> None:
        """Take one step. The gradient is overwritten."""
        self.steps += 1
        self._sum *= self.momentum
        self._sum += gradient
        self._squares *= _SQUARES_DECAY
        self._squares += np.square(gradient, out=gradient)
        terms, squares = ((1 - d**self.steps) / (1 - d) for d in (self.momentum, _SQUARES_DECAY))
        change = np.sqrt(self._squares, out=gradient)
        change += _EPSILON * math.sqrt(squares)
        np.divide(self._sum, change, out=change)
        change *= rate * math.sqrt(squares) / terms
        self.parameters -= change
