"""Log mel spectra, and mel-frequency cepstra (Davis and Mermelstein, 1980)."""

from functools import cache
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Interval

from phonekit import FloatArray, Framewise, PhonekitError
from phonekit_features.cepstra import Order, WithC0, dct_matrix, floored_log, kept_terms
from phonekit_features.filterbank import Filterbank, fft_size
from phonekit_features.tapers import Taper, taper

Bands = Annotated[int, Interval(ge=1, le=256), "The number of mel bands."]


def mel_edges(*, bands: int, low: float, high: float) -> FloatArray:
    """Return the corners of a mel filterbank in Hz: `low`, each band's centre, and `high`.

    They are evenly spaced on the mel scale, which is proportional to log(1 + f / 700).

    Args:
        bands: The number of bands. The result has two more values.
        low: The lower edge of the first band, in Hz.
        high: The upper edge of the last band, in Hz.

    >>> mel_edges(bands=1, low=0, high=2100).round()
    array([   0.,  700., 2100.])
    """
    return np.geomspace(700 + low, 700 + high, bands + 2) - 700


def mel_triangles(*, bands: int, size: int, rate: int, low: float, high: float) -> FloatArray:
    """Return a mel filterbank's weights on the bins of a `size`-point FFT: (bands, bins).

    Each band is a triangle of height 1. Its sides are at least one bin wide, so no band is empty.
    """
    edges = mel_edges(bands=bands, low=low, high=high)
    widths = np.maximum(np.diff(edges), rate / size)[:, None]
    offsets = np.fft.rfftfreq(size, 1 / rate) - edges[1:-1, None]
    return np.asarray(np.maximum(1 + np.minimum(offsets / widths[:-1], -offsets / widths[1:]), 0))


class MelBands(Framewise):
    """The base of the front ends that share a mel filterbank's settings."""

    bands: Bands = 40
    low_hz: Annotated[float, Ge(0), "The lower edge of the first band."] = 0.0
    high_hz: Annotated[
        Annotated[float, Gt(0)] | None, "The upper edge of the last band; at most half the rate."
    ] = None
    window: Taper = "hamming"

    def __post_init__(self) -> None:
        if self.high_hz is not None and self.high_hz <= self.low_hz:
            raise PhonekitError(f"high_hz must be above low_hz, which is {self.low_hz:g}.")

    def _edges(self, rate: int) -> tuple[float, float]:
        if self.low_hz >= rate / 2:
            raise PhonekitError(
                f"Audio at {rate} Hz holds nothing above low_hz, {self.low_hz:g} Hz. Lower it."
            )
        return self.low_hz, min(self.high_hz or rate, rate / 2)


class LogMel(MelBands):
    """The natural logarithm of the power in mel bands.

    >>> from phonekit import Audio
    >>> LogMel(bands=24)(Audio(np.zeros(16000), 16000)).values.shape
    (99, 24)
    """

    window: Taper = "hann"

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        bank = _power_bank(self.window, windows.shape[1], rate, self.bands, *self._edges(rate))
        return floored_log(bank(windows))


class Mfcc(MelBands):
    """Mel-frequency cepstral coefficients, on the filterbank of python_speech_features."""

    order: Order = 13
    bands: Bands = 26
    c0: WithC0 = True
    lifter: Annotated[int, Ge(0), "The length of the sine lifter; 0 for none, 22 as in HTK."] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if (needed := kept_terms(self.order, c0=self.c0).stop) > self.bands:
            raise PhonekitError(
                f"An order of {self.order} needs at least {needed} bands, not {self.bands}. "
                "Raise 'bands'."
            )

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        bank = _binned_bank(self.window, windows.shape[1], rate, self.bands, *self._edges(rate))
        matrix = _liftered_dct(self.bands, self.lifter, self.order, self.c0)
        return floored_log(bank(windows)) @ matrix


@cache
def _power_bank(
    shape: Taper, length: int, rate: int, bands: int, low: float, high: float
) -> Filterbank:
    """Return a filterbank whose bands add up to the frame's mean square, at any rate."""
    window, size = taper(shape, length), fft_size(length)
    weights = mel_triangles(bands=bands, size=size, rate=rate, low=low, high=high)
    return Filterbank(window, weights * 2 / (size * (window @ window)))


@cache
def _binned_bank(
    shape: Taper, length: int, rate: int, bands: int, low: float, high: float
) -> Filterbank:
    """Return python_speech_features' filterbank, on an FFT so long that no band is empty."""
    # It imports SciPy, which log-mel must not wait for.
    from python_speech_features import get_filterbanks

    size = fft_size(length)
    while not (weights := get_filterbanks(bands, size, rate, low, high)).any(axis=1).all():
        size *= 2
    return Filterbank(taper(shape, length), weights / size)


@cache
def _liftered_dct(bands: int, lifter: int, order: int, c0: bool) -> FloatArray:
    gains = 1 + lifter / 2 * np.sin(np.pi * np.arange(bands) / max(lifter, 1))
    return (dct_matrix(bands) * gains)[:, kept_terms(order, c0=c0)].astype(np.float32)
