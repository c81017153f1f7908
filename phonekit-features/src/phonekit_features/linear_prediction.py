"""From an autocorrelation to its all-pole model and its cepstrum (Makhoul, 1975; Atal, 1974)."""

import numpy as np
from numba import njit

from phonekit import FloatArray
from phonekit_features.cepstra import FLOOR

WHITE_NOISE = 1e-9
"""This share of a frame's power is added as white noise, so that a pure tone has a stable model."""

_TILE = 64  # frames solved together


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})
def levinson(r: FloatArray, a: FloatArray, error: FloatArray) -> None:
    """Fill `a` with the prediction-error filter of each column of `r`, and `error` with its power.

    `r` and `a` are (order + 1, frames). Row 0 of `a`, which is 1, is not touched. The recursion is
    serial within a frame, but with the frames on the last axis its inner loops become SIMD.
    """
    count = len(error)
    for t in range(count):
        error[t] = r[0, t]
    for m in range(1, len(r)):
        k, lag = a[m], r[m]
        for t in range(count):
            k[t] = lag[t]
        for i in range(1, m):
            weight, lag = a[i], r[m - i]
            for t in range(count):
                k[t] += weight[t] * lag[t]
        for t in range(count):
            k[t] /= -error[t]
            error[t] *= 1 - k[t] * k[t]
        for i in range(1, (m + 1) // 2):
            low, high = a[i], a[m - i]
            for t in range(count):
                low[t], high[t] = low[t] + k[t] * high[t], high[t] + k[t] * low[t]
        if m % 2 == 0:
            middle = a[m // 2]
            for t in range(count):
                middle[t] *= 1 + k[t]


@njit(cache=True, nogil=True, error_model="numpy")
def all_pole_cepstra(lags: FloatArray) -> FloatArray:
    """Lags 0 to p -> c0 to cp of `ln(error / |A|²)`; both are (frames, p + 1)."""
    count, terms = lags.shape
    result = np.empty((count, terms), dtype=np.float32)
    r, a, c = np.empty((terms, _TILE)), np.empty((terms, _TILE)), np.empty((terms, _TILE))
    errors = np.empty(_TILE)
    for first in range(0, count, _TILE):
        size = min(_TILE, count - first)
        for t in range(size):
            for i in range(terms):
                r[i, t] = lags[first + t, i]
            r[0, t] = max(r[0, t] * (1 + WHITE_NOISE), FLOOR)
        levinson(r, a, errors[:size])
        for i in range(1, terms):
            term = c[i]
            for t in range(size):
                term[t] = -a[i, t]
            for j in range(1, i):
                share, earlier, weight = j / i, c[j], a[i - j]
                for t in range(size):
                    term[t] -= share * earlier[t] * weight[t]
        for t in range(size):
            result[first + t, 0] = np.log(max(errors[t], FLOOR))
            for i in range(1, terms):
                result[first + t, i] = c[i, t]
    return result
