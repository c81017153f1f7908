"""Pairing predicted times with reference times. All times are ascending seconds."""

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray

_ROUNDING = 1e-9  # seconds: far below a sample, and far above the rounding of a day's times


def within(errors: FloatArray, *, tolerance: float) -> BoolArray:
    """Return which errors are no larger than the tolerance. 0.32 - 0.30 counts as 0.02."""
    return np.abs(errors) <= tolerance + _ROUNDING


def match(
    reference: FloatArray, predicted: FloatArray, *, tolerance: float
) -> tuple[IntArray, IntArray]:
    """Return the indices, in each array, of the most one-to-one pairs within the tolerance.

    Pairing the earliest two times that can be paired never costs a pair, because any matching
    that uses them otherwise can swap partners. So one sweep does what mir_eval's search does.

    >>> match(np.array([0.1, 0.2]), np.array([0.05, 0.19, 0.22]), tolerance=0.02)
    (array([1]), array([1]))
    """
    wanted, found = reference.tolist(), predicted.tolist()
    reach = tolerance + _ROUNDING
    pairs, i, j = [], 0, 0
    while i < len(wanted) and j < len(found):
        error = found[j] - wanted[i]
        if error < -reach:
            j += 1
        elif error > reach:
            i += 1
        else:
            pairs.append((i, j))
            i, j = i + 1, j + 1
    _tighten(pairs, wanted, found)
    indices = np.array(pairs, dtype=np.intp).reshape(-1, 2)
    return indices[:, 0], indices[:, 1]


def _tighten(pairs: list[tuple[int, int]], wanted: list[float], found: list[float]) -> None:
    """Move each pair on to closer partners that are free, since the sweep takes the earliest."""
    i_stop, j_stop = len(wanted), len(found)
    for index in reversed(range(len(pairs))):
        i, j = pairs[index]
        while j + 1 < j_stop and abs(found[j + 1] - wanted[i]) < abs(found[j] - wanted[i]):
            j += 1
        while i + 1 < i_stop and abs(found[j] - wanted[i + 1]) < abs(found[j] - wanted[i]):
            i += 1
        pairs[index] = i_stop, j_stop = i, j


def nearest_errors(times: FloatArray, others: FloatArray) -> FloatArray:
    """Return how much later than each time the nearest of the others lies, or infinity."""
    padded = np.concatenate([[-np.inf], others, [np.inf]])
    after = np.searchsorted(padded, times)
    early, late = padded[after - 1] - times, padded[after] - times
    return np.asarray(np.where(-early <= late, early, late))
