"""A filterbank on the power spectrum, which loads its compiled kernel only when that pays."""

import sys
from typing import ClassVar

import numpy as np

from phonekit import FloatArray
from phonekit_features.spectra import fft

_SHORTEST = 8
"""The kernel reads a frame in blocks of this many samples."""
_CALL_FRAMES = 2000
"""What a call costs NumPy before its first frame, in frames."""
_NUMPY_POINTS = 8e6
"""The FFT points that a process leaves to NumPy: a few sentences, or one minute of speech."""


def fft_size(samples: int) -> int:
    """The least power of two that holds a frame."""
    return max(1 << (samples - 1).bit_length(), _SHORTEST)


class Filterbank:
    """`weights` (bands x bins) over the squared magnitude of each tapered frame's real FFT.

    Loading numba takes longer than all else that a command does for one sentence, so a process
    starts with NumPy. Both run the same code to the same bits: no result shows which one ran.
    """

    _points_seen: ClassVar[int] = 0

    def __init__(self, taper: FloatArray, weights: FloatArray) -> None:
        self.taper, self.bands = taper.astype(np.float32), len(weights)
        self.plan = fft.plan_for(weights)

    def __call__(self, windows: FloatArray) -> FloatArray:
        """(frames, samples) -> (frames, bands)"""
        Filterbank._points_seen += (len(windows) + _CALL_FRAMES) * len(self.plan.twiddles)
        pays = Filterbank._points_seen > _NUMPY_POINTS or "numba" in sys.modules
        if pays and len(self.taper) >= _SHORTEST:
            return self.compiled(windows)
        return self.interpreted(windows)

    def interpreted(self, windows: FloatArray) -> FloatArray:
        size = len(self.plan.twiddles)
        x = np.zeros((max(size, fft.GROUP * len(self.plan.spans)), len(windows)), dtype=np.float32)
        np.multiply(windows.T, self.taper[:, None], out=x[: len(self.taper)], dtype=np.float32)
        fft.band_energies(x, self.plan, np.empty_like(x[: size // 2 + 1]))
        return x[: self.bands].T.copy()

    def compiled(self, windows: FloatArray) -> FloatArray:
        from phonekit_features.spectra.compiled import fill_energies

        if windows.dtype != np.float32 or windows.strides[1] != windows.itemsize:
            windows = np.ascontiguousarray(windows, dtype=np.float32)
        energies = np.empty((len(windows), self.bands), dtype=np.float32)
        fill_energies(windows, self.taper, self.plan, energies)
        return energies
