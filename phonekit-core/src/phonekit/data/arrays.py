"""Names for the arrays in signatures, and ways to index their rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""A NumPy array of any type."""
FloatArray = NDArray[np.floating[Any]]
"""A NumPy array of floats."""
IntArray = NDArray[np.integer[Any]]
"""A NumPy array of integers."""
BoolArray = NDArray[np.bool_]
"""A NumPy array of truth values."""


def concatenated_ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """Return `range(start, start + length)` for each pair, end to end.

    >>> concatenated_ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    offsets = np.cumsum(lengths) - lengths
    indices: IntArray = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return indices


def batches(count: int, size: int) -> Iterator[slice]:
    """Yield consecutive slices of `size` rows that cover `count` rows.

    >>> ["abcde"[part] for part in batches(5, 2)]
    ['ab', 'cd', 'e']
    """
    return (slice(first, first + size) for first in range(0, count, size))


def parts_of_rows(lengths: IntArray, parts: int | IntArray) -> IntArray:
    """Cut each token into equal parts, and return the part that holds each row's middle.

    The tokens lie end to end, `lengths` rows each. `parts` is one count, or one for each token.

    >>> parts_of_rows(np.array([6, 1]), 3).tolist()
    [0, 0, 1, 1, 2, 2, 1]
    """
    rows = concatenated_ranges(np.zeros_like(lengths), lengths)
    token_parts = np.broadcast_to(parts, len(lengths)).repeat(lengths)
    return np.asarray((2 * rows + 1) * token_parts // (2 * lengths.repeat(lengths)))
