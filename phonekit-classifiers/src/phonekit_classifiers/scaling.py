"""Scaling vectors by column and by row."""

import numpy as np

from phonekit import FloatArray

_ROUNDING = 1e-12  # of a column's mean: a smaller deviation is that of a constant


def column_statistics(X: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each column's mean and standard deviation. A constant column's deviation is 1.

    >>> column_statistics(np.array([[0.0, 7.0], [4.0, 7.0]]))
    (array([2., 7.]), array([2., 1.]))
    """
    mean = X.mean(axis=0, dtype=float)
    centred = X - mean.astype(X.dtype)
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred, dtype=float) / len(X))
    return mean, np.where(deviation > _ROUNDING * np.abs(mean), deviation, 1.0)


def unit_rows(X: FloatArray) -> FloatArray:
    """Return each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return np.asarray(X / np.where(lengths > 0, lengths, 1))
