"""The ear's sensitivity near 40 dB (Hermansky, 1990)."""

import numpy as np

from phonekit import FloatArray


def equal_loudness(hz: FloatArray) -> FloatArray:
    """Return the weight that the ear gives to power at each frequency, from 0 towards 1."""
    square = hz**2
    return np.asarray((square / (square + 1.6e5)) ** 2 * (square + 1.44e6) / (square + 9.61e6))
