"""Linear-prediction cepstra, by the autocorrelation method."""

import numpy as np
from numba import njit

from phonekit import FloatArray, Framewise
from phonekit_features.cepstra import Order, WithC0, kept_terms
from phonekit_features.linear_prediction import all_pole_cepstra
from phonekit_features.tapers import Taper, taper


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def autocorrelation(windows: FloatArray, window: FloatArray, order: int) -> FloatArray:
    """Lags 0 to `order` of each tapered frame: (frames, samples) -> (frames, order + 1).

    In double precision, since Levinson's recursion magnifies errors by the spectrum's range.
    """
    count, length = windows.shape
    terms = (order // 4 + 1) * 4
    lags, frame = np.empty((count, terms)), np.zeros(1 + length + terms)
    for t in range(count):
        samples = np.ascontiguousarray(windows[t])  # no copy, but it lets the loop vectorise
        for n in range(length):
            frame[1 + n] = samples[n] * window[n]
        for lag in range(0, terms, 4):  # loads are the limit, and four give four lags
            later = frame[1 + lag :]
            a = b = c = d = 0.0
            for n in range(length):
                previous, current = frame[n], frame[1 + n]
                a += current * later[n]
                b += previous * later[n]
                c += current * later[n + 2]
                d += previous * later[n + 2]
            lags[t, lag], lags[t, lag + 1], lags[t, lag + 2], lags[t, lag + 3] = a, b, c, d
    return lags[:, : order + 1].copy()


class Lpcc(Framewise):
    """Linear-prediction cepstral coefficients. `order` is also the predictor's."""

    order: Order = 13
    c0: WithC0 = True
    window: Taper = "hamming"

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        lags = autocorrelation(windows, taper(self.window, windows.shape[1]), self.order)
        return np.ascontiguousarray(all_pole_cepstra(lags)[:, kept_terms(self.order, c0=self.c0)])
