"""The softmax of each row. SciPy's would add a quarter of a second to a command's start."""

import numpy as np

from phonekit import FloatArray


def softmax(scores: FloatArray) -> FloatArray:
    """Return log scores as probabilities that add up to 1 in each row: (rows, classes).

    >>> softmax(np.log([[1.0, 3.0]])).round(2)
    array([[0.25, 0.75]])
    """
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def log_softmax(scores: FloatArray) -> FloatArray:
    """Return the logarithm of `softmax`, which stays finite where that underflows.

    >>> log_softmax(np.array([[0.0, 1000.0]]))
    array([[-1000.,     0.]])
    """
    shifted = scores - scores.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))
