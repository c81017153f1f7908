"""A multilayer perceptron as plain arrays: its outputs, its gradient and two ways to train it."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import expit, softmax

from phonekit import FloatArray

_TOLERATED_GROWTH = 1.04  # of the error in one epoch, before the adaptive rule undoes the step
_NO_ERROR = 1e-10  # on separable data the rate would otherwise grow until it overflows
_SQUARE_UPDATE = 0.001  # Adam's 1 - β2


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
            sums = values[-1] @ weights + biases
            if index < len(self.layers) - 1:
                sums = expit(sums) if self.sigmoid else np.maximum(sums, 0)
                sums = sums * masks[index] if masks else sums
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
            slopes.sum(axis=0, out=biases)
            if index:
                slopes = slopes @ self.layers[index][0].T
                slopes *= inputs * (1 - inputs) if self.sigmoid else np.sign(inputs)
                slopes = slopes * masks[index - 1] if masks else slopes
        return gradient

    def _split(self, flat: FloatArray) -> Iterator[tuple[FloatArray, FloatArray]]:
        for inputs, units in pairwise(self.sizes):
            layer, flat = np.split(flat, [(inputs + 1) * units])
            yield layer[:-units].reshape(inputs, units), layer[-units:]


def squared_error(network: Network, X: FloatArray, targets: FloatArray) -> tuple[float, FloatArray]:
    """Return the mean squared error of the sigmoid outputs, and its gradient."""
    values = network.forward(X)
    outputs = expit(values[-1])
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
    targets: FloatArray,
    *,
    epochs: int,
    batch: int,
    rate: float,
    momentum: float,
    dropout: float,
    random: np.random.Generator,
) -> list[float]:
    """Train in place by Adam (Kingma and Ba 2015), and return each epoch's cross-entropy.

    The rate falls to zero along a cosine. Hidden units drop out, and inputs half as often.
    """

    def mask(shape: tuple[int, ...], share: float) -> FloatArray:
        kept = random.random(shape, dtype=np.float32) >= share
        return np.where(kept, np.float32(1 / (1 - share)), np.float32(0))

    mean, square = np.zeros_like(network.parameters), np.zeros_like(network.parameters)
    batches, step, curve = math.ceil(len(X) / batch), 0, []
    for _ in range(epochs):
        loss = 0.0
        for rows in np.array_split(random.permutation(len(X)), batches):
            masks = [mask((len(rows), units), dropout) for units in network.sizes[1:-1]]
            inputs = X[rows] * mask((len(rows), X.shape[1]), dropout / 2)
            values = network.forward(inputs, masks)
            outputs, wanted = softmax(values[-1], axis=1), targets[rows]
            loss -= float(np.log((outputs * wanted).sum(axis=1) + 1e-12).sum())
            gradient = network.gradient(values, (outputs - wanted) / len(rows), masks)
            fading = (1 + math.cos(math.pi * step / (epochs * batches))) / 2
            step += 1
            mean += (1 - momentum) * (gradient - mean)
            square += _SQUARE_UPDATE * (gradient**2 - square)
            size = rate * fading * math.sqrt(1 - (1 - _SQUARE_UPDATE) ** step)
            size /= 1 - momentum**step
            network.parameters -= size * mean / (np.sqrt(square) + 1e-8)
        curve.append(loss / len(X))
    return curve
