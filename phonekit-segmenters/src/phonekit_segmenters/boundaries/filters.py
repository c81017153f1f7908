"""Moving filters along the first axis.

`scipy.ndimage` has them all, but importing it takes longer than segmenting a recording.
"""

import math

import numpy as np

from phonekit import Array, FloatArray


def correlate(values: FloatArray, weights: FloatArray) -> FloatArray:
    """Return centred weighted sums, for an odd number of weights. The edge rows repeat."""
    padded = _extended(values, len(weights) // 2)
    total = np.zeros_like(values)
    for shift, weight in enumerate(weights.tolist()):
        total += weight * padded[shift : shift + len(values)]
    return total


def moving_mean(values: FloatArray, *, reach: int) -> FloatArray:
    """Return the mean of each row and `reach` rows to either side."""
    length = 2 * reach + 1
    sums, total, first = _extended(values, reach), np.zeros_like(values), 0
    for bit in range(length.bit_length()):  # `sums` are those of 2**bit rows
        if length >> bit & 1:
            total += sums[first : first + len(values)]
            first += 2**bit
        sums = sums[: -(2**bit)] + sums[2**bit :]
    return total / length


def moving_max(values: Array, *, reach: int) -> Array:
    """Return the maximum of each row and `reach` rows to either side."""
    return _over_windows(np.maximum, _extended(values, reach), 2 * reach + 1)


def lower_envelope(values: FloatArray, *, length: int) -> FloatArray:
    """Return for each row the highest level that lasts `length` rows around it.

    This is a morphological opening. Unlike a moving minimum, it follows a lasting step at once.

    >>> lower_envelope(np.array([1, 9, 1, 5, 5, 5]), length=2)
    array([1, 1, 1, 5, 5, 5])
    """
    length = min(length, len(values))
    lows = _over_windows(np.minimum, values, length)
    return _over_windows(np.maximum, _extended(lows, length - 1), length)


def gaussian(deviation: float, *, derivative: bool = False) -> FloatArray:
    """Return weights for `correlate` that smooth by `deviation` rows, or give the slope then."""
    reach = math.ceil(3 * deviation)
    steps = np.arange(-reach, reach + 1)
    weights = np.exp(-0.5 * (steps / deviation) ** 2)
    weights /= weights.sum()
    return np.asarray(weights * steps / deviation**2 if derivative else weights)


def _extended(values: Array, rows: int) -> Array:
    return np.concatenate([values[:1].repeat(rows, 0), values, values[-1:].repeat(rows, 0)])


def _over_windows(extreme: np.ufunc, values: Array, length: int) -> Array:
    """Return the extreme of every `length` consecutive rows, in log(length) passes."""
    covered = 1
    while covered < length:
        step = min(covered, length - covered)
        values = extreme(values[:-step], values[step:])
        covered += step
    return values
