"""Linear-prediction cepstra, by the autocorrelation method."""

import numpy as np
from numba import njit

from phonekit.data.arrays import FloatArray
from phonekit.kinds.feature import Framewise
from phonekit_features.cepstra import Order, WithC0, kept_terms
from phonekit_features.linear_prediction import all_pole_cepstra
from phonekit_features.tapers import Taper, taper


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def autocorrelation(windows: FloatArray, window: FloatArray, order: int) -> FloatArray:
    """Lags 0 to `order` of each tapered frame: (frames, samples) -> (frames, order + 1).

    In double precision, since Levinson's recursion magnifies errors by the spectrum's range.
    """
    count, length = windows.shape
    lags = np.empty((count, order + 1))
    frame = np.zeros(length + order)
    for t in range(count):
        for n in range(length):
            frame[n] = windows[t, n] * window[n]
        for lag in range(order + 1):
            later, total = frame[lag:], 0.0
            for n in range(length):
                total += frame[n] * later[n]
            lags[t, lag] = total
    return lags


class Lpcc(Framewise):
    """Linear-prediction cepstral coefficients. `order` is also the predictor's."""

    order: Order = 13
    c0: WithC0 = True
    window: Taper = "hamming"

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        lags = autocorrelation(windows, taper(self.window, windows.shape[1]), self.order)
        return np.ascontiguousarray(all_pole_cepstra(lags)[:, kept_terms(self.order, c0=self.c0)])
