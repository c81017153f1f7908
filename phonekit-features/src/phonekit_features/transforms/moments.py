"""Means and deviations of many frames, in double precision and without a copy of them all."""

from collections.abc import Iterable, Iterator

import numpy as np

from phonekit import FloatArray, batches

_ROWS = 8192


def row_blocks(count: int) -> Iterator[slice]:
    """Yield slices of `count` rows that are small enough to copy in double precision."""
    return batches(count, _ROWS)


def mean_and_deviation(blocks: Iterable[FloatArray]) -> tuple[FloatArray, FloatArray]:
    """Return each column's mean and standard deviation over all blocks of rows.

    Args:
        blocks: Arrays of (rows, dimensions), or of (rows,). One is held in memory at a time.

    Returns:
        Two arrays of (dimensions,). A column that varies only by rounding has the deviation 0.

    >>> mean_and_deviation([np.array([[1.0, 5.0]]), np.array([[3.0, 5.0]])])
    (array([2., 5.]), array([1., 0.]))
    """
    counts, means, variances = zip(
        *((len(b), b.mean(axis=0, dtype=float), b.var(axis=0, dtype=float)) for b in blocks),
        strict=True,
    )
    mean = np.average(means, axis=0, weights=counts)
    deviation = np.sqrt(np.average(variances + (means - mean) ** 2, axis=0, weights=counts))
    return mean, np.where(deviation > np.finfo(np.float32).eps * np.abs(mean), deviation, 0.0)


def divisor(spread: FloatArray) -> FloatArray:
    """Return the spreads with 1 in place of 0, so that a constant column can be divided by them."""
    return np.where(spread > 0, spread, 1).astype(np.float32)
