"""Means and deviations of many frames, in double precision and without a copy of them all."""

from collections.abc import Iterable, Iterator

import numpy as np

from phonekit import FloatArray, batches

_ROWS = 8192


def row_blocks(count: int) -> Iterator[slice]:
    return batches(count, _ROWS)


def mean_and_deviation(blocks: Iterable[FloatArray]) -> tuple[FloatArray, FloatArray]:
    """Of each column over all blocks. A column that varies only by rounding has deviation 0."""
    counts, means, variances = zip(
        *((len(b), b.mean(axis=0, dtype=float), b.var(axis=0, dtype=float)) for b in blocks),
        strict=True,
    )
    mean = np.average(means, axis=0, weights=counts)
    deviation = np.sqrt(np.average(variances + (means - mean) ** 2, axis=0, weights=counts))
    return mean, np.where(deviation > np.finfo(np.float32).eps * np.abs(mean), deviation, 0.0)


def divisor(spread: FloatArray) -> FloatArray:
    """A spread to divide by, which leaves a constant column as it is."""
    return np.where(spread > 0, spread, 1).astype(np.float32)
