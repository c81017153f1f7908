"""Linear-prediction cepstra, by the autocorrelation method."""

import numpy as np

from phonekit import FloatArray, Framewise, batches
from phonekit_features.cepstra import Order, WithC0, kept_terms
from phonekit_features.linear_prediction import all_pole_cepstra
from phonekit_features.tapers import Taper, taper

_TILE = 128  # frames that stay in the cache together


def autocorrelation(windows: FloatArray, window: FloatArray, order: int) -> FloatArray:
    """Return lags 0 to `order` of each tapered frame: (frames, samples) -> (frames, order + 1).

    It is in double precision, since Levinson's recursion magnifies errors by the spectrum's range.

    >>> autocorrelation(np.array([[1.0, 2.0, 3.0]]), np.ones(3), 2)
    array([[14.,  8.,  3.]])
    """
    lags = np.empty((len(windows), order + 1))
    for tile in batches(len(windows), _TILE):
        frames = windows[tile] * window
        for lag in range(order + 1):
            np.vecdot(frames[:, lag:], frames[:, : -lag or None], out=lags[tile, lag])
    return lags


class Lpcc(Framewise):
    """Linear-prediction cepstral coefficients. `order` is also the predictor's."""

    order: Order = 13
    c0: WithC0 = True
    window: Taper = "hamming"

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        lags = autocorrelation(windows, taper(self.window, windows.shape[1]), self.order)
        return all_pole_cepstra(lags)[:, kept_terms(self.order, c0=self.c0)]
