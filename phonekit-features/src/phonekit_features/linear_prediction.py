"""From an autocorrelation to its all-pole model and its cepstrum (Makhoul, 1975; Atal, 1974)."""

import numpy as np

from phonekit import FloatArray, kernel
from phonekit_features.cepstra import FLOOR

WHITE_NOISE = 1e-9
"""This share of a frame's power is added as white noise, so that a pure tone has a stable model."""


@kernel(fastmath={"contract", "reassoc"})
def levinson(r: FloatArray, a: FloatArray, error: FloatArray) -> None:
    """Solve for the linear predictor of each of many frames, by Levinson's recursion.

    It works in place, and can be called from numba code. The frames lie along the last axis so that
    the inner loops become SIMD instructions.

    Args:
        r: The autocorrelations at lags 0 to p, (p + 1, frames).
        a: Receives the prediction-error filters, (p + 1, frames). Row 0, which stands for the
            leading 1, is not written.
        error: Receives the power of each frame's prediction error, (frames,).

    >>> a, error = np.ones((2, 1)), np.empty(1)
    >>> levinson(np.array([[1.0], [0.5]]), a, error)
    >>> a[:, 0], error
    (array([ 1. , -0.5]), array([0.75]))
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


def all_pole_cepstra(lags: FloatArray) -> FloatArray:
    """Return c0 to cp of the all-pole spectrum `ln(error / |A|²)`, given lags 0 to p.

    Both arrays are (frames, p + 1).

    >>> all_pole_cepstra(np.array([[1.0, 0.5, 0.25]])).round(3)
    array([[-0.288,  0.5  ,  0.125]], dtype=float32)
    """
    r = np.array(lags.T, dtype=float, order="C")
    r[0] = np.maximum(r[0] * (1 + WHITE_NOISE), FLOOR)
    a, error = np.empty_like(r), np.empty(len(lags))
    levinson(r, a, error)
    n = np.arange(len(r))[:, None]
    weighted = np.empty_like(r)  # n c[n], in which the recursion is a plain convolution
    for i in range(1, len(r)):
        weighted[i] = -i * a[i] - np.einsum("jt,jt->t", weighted[1:i], a[i - 1 : 0 : -1])
    weighted[0] = np.log(np.maximum(error, FLOOR))
    return np.asarray((weighted / np.maximum(n, 1)).T, dtype=np.float32, order="C")
