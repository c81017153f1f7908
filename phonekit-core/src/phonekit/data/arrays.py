"""Names for the arrays in signatures, and ways to index their rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FloatArray = NDArray[np.floating[Any]]
IntArray = NDArray[np.integer[Any]]
BoolArray = NDArray[np.bool_]


def concatenated_ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = np.cumsum(lengths) - lengths
    indices: IntArray = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return indices


def batches(count: int, size: int) -> Iterator[slice]:
    """Consecutive slices of `size` rows that cover `count`."""
    return (slice(first, first + size) for first in range(0, count, size))


def parts_of_rows(lengths: IntArray, parts: int | IntArray) -> IntArray:
    """For tokens that lie end to end, which of its token's equal parts holds each row's middle."""
    rows = concatenated_ranges(np.zeros_like(lengths), lengths)
    token_parts = np.broadcast_to(parts, len(lengths)).repeat(lengths)
    return np.asarray((2 * rows + 1) * token_parts // (2 * lengths.repeat(lengths)))
