"""Names for the arrays in signatures."""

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
