"""Perceptual linear prediction (Hermansky, 1990)."""

import math
from functools import cache
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray, Framewise
from phonekit_features.cepstra import FLOOR, Order, WithC0, kept_terms
from phonekit_features.filterbank import Filterbank, fft_size
from phonekit_features.linear_prediction import all_pole_cepstra
from phonekit_features.loudness import equal_loudness
from phonekit_features.tapers import Taper, taper


def bark(hz: FloatArray | float) -> FloatArray:
    """Return frequencies in Hz on the Bark scale."""
    return np.asarray(6 * np.arcsinh(hz / 600))


def auditory_weights(*, bands: int, size: int, rate: int) -> FloatArray:
    """Return critical bands times equal loudness, on the bins of an FFT: (bands, bins).

    The centres run from 0 to half the rate, evenly in Bark. The two edge bands, which lie half
    outside the spectrum, are copies of their neighbours.
    """
    centres = np.pad(np.linspace(0, bark(rate / 2), bands)[1:-1], 1, mode="edge")[:, None]
    offsets = bark(np.fft.rfftfreq(size, 1 / rate)) - centres
    masking = 10 ** np.minimum(0, np.minimum(offsets + 0.5, -2.5 * (offsets - 0.5)))
    masking[masking < 1e-12] = 0  # past single precision, where products turn denormal and slow
    return np.asarray(masking * equal_loudness(600 * np.sinh(centres / 6)))


class Plp(Framewise):
    """Cepstra of an all-pole model of the auditory spectrum. `order` is also the model's."""

    order: Order = 13
    c0: WithC0 = True
    compression: Annotated[
        float, Interval(gt=0, le=1), "The exponent that turns intensity into loudness."
    ] = 0.33
    window: Taper = "hamming"

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        bank, to_lags = _analysis(self.window, windows.shape[1], rate, self.order)
        loudness = np.maximum(bank(windows), FLOOR) ** self.compression
        return all_pole_cepstra(loudness @ to_lags)[:, kept_terms(self.order, c0=self.c0)]


@cache
def _analysis(shape: Taper, length: int, rate: int, order: int) -> tuple[Filterbank, FloatArray]:
    """Return the auditory filterbank, and the inverse DFT from it to lags 0 to `order`."""
    bands = max(math.ceil(bark(rate / 2)), order, 2) + 1  # one to a Bark, or as the order needs
    weights = auditory_weights(bands=bands, size=fft_size(length), rate=rate)
    to_lags = np.ascontiguousarray(np.fft.irfft(np.eye(bands))[:, : order + 1])
    return Filterbank(taper(shape, length), weights), to_lags
