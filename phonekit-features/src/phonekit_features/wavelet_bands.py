"""The mean square of each band of a wavelet transform, as one matrix product."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
import pywt

from phonekit import FloatArray, PhonekitError, batches, suggest

Wavelet = Annotated[str, "A discrete wavelet of PyWavelets, such as haar, db8, sym6 or coif5."]

_LONGEST_MATRIX = 2048
"""A matrix grows with the square of the frame's length. Past this, filtering is the cheaper way."""
_TILE_SAMPLES = 2**17
"""Overlapping frames are copied out for the product, so many at a time that they stay in cache."""


def check_wavelet(name: str) -> None:
    """Raise a `PhonekitError` unless PyWavelets has a discrete wavelet of this name."""
    if name not in (names := pywt.wavelist(kind="discrete")):
        raise PhonekitError(f"PyWavelets has no discrete wavelet '{name}'. {suggest(name, names)}")


class WaveletBands:
    """The mean square of each band of a wavelet transform of frames.

    The transform is linear, so its result for the identity matrix is a matrix that does the same to
    any frame, and far faster.

    Args:
        transform: Maps (frames, length) to a list of bands, each (frames, coefficients).
        length: The samples in a frame.
    """

    def __init__(self, transform: Callable[[FloatArray], list[FloatArray]], length: int) -> None:
        self._transform = transform
        self._matrix = None
        if length <= _LONGEST_MATRIX:
            self._matrix = np.hstack(transform(np.eye(length)), dtype=np.float32)
        sizes = np.array([band.shape[1] for band in transform(np.zeros((1, length)))])
        self._means = np.repeat(np.diag(1 / sizes), sizes, axis=0).astype(np.float32)

    def __call__(self, windows: FloatArray) -> FloatArray:
        """Return the mean squares: (frames, samples) -> (frames, bands)."""
        tiles = batches(len(windows), max(_TILE_SAMPLES // windows.shape[1], 1))
        return np.concatenate([self._mean_squares(windows[tile].copy()) for tile in tiles])

    def _mean_squares(self, frames: FloatArray) -> FloatArray:
        if self._matrix is None:
            coefficients = np.hstack(self._transform(frames))
        else:
            coefficients = frames @ self._matrix
        return np.asarray(np.square(coefficients, out=coefficients) @ self._means)
