"""Energies in bands of the short-time power spectrum."""

import numpy as np

from phonekit.data.arrays import FloatArray


def fft_size(samples: int) -> int:
    """The least power of two that holds a frame."""
    return max(1 << (samples - 1).bit_length(), 16)


class Filterbank:
    """`weights` (bands x bins) over the squared magnitude of each tapered frame's real FFT."""

    def __init__(self, taper: FloatArray, weights: FloatArray) -> None:
        self.taper, self.weights = taper.astype(np.float32), weights.astype(np.float32)

    def __call__(self, windows: FloatArray) -> FloatArray:
        spectra = np.fft.rfft(windows * self.taper, 2 * (self.weights.shape[1] - 1))
        return np.asarray((spectra.real**2 + spectra.imag**2) @ self.weights.T)
