"""The autocorrelation method on a sliding window, fitted again at every sample.

A window's fit depends neither on where the test restarted nor on the direction of time, so it
is computed once for a block.
"""

import numpy as np

from phonekit import FloatArray, kernel
from phonekit_features import levinson

_TILE = 128  # windows solved together
_kernel = kernel(fastmath={"contract", "reassoc"})


@_kernel
def _dot(x: FloatArray, y: FloatArray) -> float:
    total = 0.0
    for n in range(len(x)):
        total += x[n] * y[n]
    return total


@_kernel
def _autocorrelations(y: FloatArray, window: int, step: int, r: FloatArray) -> None:
    """Fill column t of `r` from `y[t * step:][:window]`, each from the one before.

    Unsigned indices spare numba its check for negative ones.
    """
    for lag in range(len(r)):
        row, left, right = r[lag], y[: len(y) - lag], y[lag:]
        new_left, new_right = left[window - lag :], right[window - lag :]
        total = row[0] = _dot(left[: window - lag], right)
        for t in range(1, len(row)):
            change = 0.0
            for n in range(np.uintp((t - 1) * step), np.uintp(t * step)):
                change += new_left[n] * new_right[n] - left[n] * right[n]
            total += change
            row[t] = total


@_kernel
def _add_filtered(weight: FloatArray, y: FloatArray, step: int, out: FloatArray) -> None:
    """Add one term of the filters to `out`. Each weight holds for `step` samples."""
    if step == 1:
        for t in range(len(out)):
            out[t] += weight[t] * y[t]
    else:
        for t in range(len(weight)):
            for n in range(np.uintp(t * step), np.uintp((t + 1) * step)):
                out[n] += weight[t] * y[n]


@_kernel
def _fit_tiles(
    y: FloatArray,
    order: int,
    window: int,
    step: int,
    floor: float,
    last: FloatArray,
    first: FloatArray,
    energies: FloatArray,
) -> None:
    r, a = np.empty((order + 1, _TILE)), np.empty((order + 1, _TILE))
    span = _TILE * step
    for tile in range(len(energies)):
        n = tile * span
        _autocorrelations(y[n:], window, step, r)
        for t in range(_TILE):
            r[0, t] += window * floor
        levinson(r, a, energies[tile])
        for i in range(1, order + 1):
            _add_filtered(a[i], y[n + window - 1 - i :], step, last[n : n + span])
            _add_filtered(a[i], y[n + i :], step, first[n : n + span])


def short_model(
    y: FloatArray, order: int, window: int, step: int, floor: float
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Fit a model to each window `y[n:n + window]`, and return three values for each.

    They are the residual of its last sample, that of its first sample, and the residuals' variance.
    The first sample is predicted from those after it, as the backward pass needs. The model is
    fitted at every `step`-th window, as if white noise of power `floor` were added.
    """
    count, span = max(len(y) - window + 1, 0), _TILE * step
    padded = np.concatenate([y, np.zeros(span)])
    last, first = padded[window - 1 :].copy(), padded.copy()
    energies = np.empty((-(-count // span), _TILE))
    _fit_tiles(padded, order, window, step, floor, last, first, energies)
    return last[:count], first[:count], (energies / window).repeat(step)[:count]
