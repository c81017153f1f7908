"""From an autocorrelation to the cepstrum of its all-pole model (Makhoul, 1975; Atal, 1974)."""

import numpy as np
from numba import njit

from phonekit.data.arrays import FloatArray
from phonekit_features.cepstra import FLOOR

WHITE_NOISE = 1e-9
"""This share of a frame's power is added as white noise, so that a pure tone has a stable model."""

_TILE = 64


@njit(cache=True, nogil=True, error_model="numpy")
def all_pole_cepstra(lags: FloatArray) -> FloatArray:
    """Lags 0 to p -> c0 to cp of `ln(error / |A|²)`; both are (frames, p + 1).

    The inner loops of Levinson's recursion and the cepstral one run across frames, in SIMD.
    """
    count, terms = lags.shape
    result = np.empty((count, terms), dtype=np.float32)
    r, a, before, c = np.ones((4, terms, _TILE))
    error, k = np.empty((2, _TILE))
    for first in range(0, count, _TILE):
        size = min(_TILE, count - first)
        for t in range(size):
            for i in range(terms):
                r[i, t] = lags[first + t, i]
            error[t] = max(r[0, t] * (1 + WHITE_NOISE), FLOOR)
        for i in range(1, terms):
            for t in range(size):
                k[t] = r[i, t]
            for j in range(1, i):
                for t in range(size):
                    k[t] -= a[j, t] * r[i - j, t]
            for t in range(size):
                k[t] /= error[t]
                error[t] *= 1 - k[t] * k[t]
            a, before = before, a
            for j in range(1, i):
                for t in range(size):
                    a[j, t] = before[j, t] - k[t] * before[i - j, t]
            for t in range(size):
                a[i, t] = k[t]
        for i in range(1, terms):
            for t in range(size):
                k[t] = a[i, t]
            for j in range(1, i):
                share = j / i
                for t in range(size):
                    k[t] += share * c[j, t] * a[i - j, t]
            for t in range(size):
                c[i, t] = k[t]
        for t in range(size):
            result[first + t, 0] = np.log(max(error[t], FLOOR))
            for i in range(1, terms):
                result[first + t, i] = c[i, t]
    return result
