"""Band energies of the short-time power spectrum."""

import numpy as np

from phonekit import FloatArray, batches

_TILE_SAMPLES = 2**17  # frames are transformed so many at a time that they stay in the cache


def fft_size(samples: int) -> int:
    """Return the least power of two, from 8 on, that holds a frame of so many samples."""
    return max(1 << (samples - 1).bit_length(), 8)


class Filterbank:
    """Weighted sums of `|rfft(taper * frame)|²`.

    Args:
        taper: The window, (samples,).
        weights: (bands, bins), for an FFT of 2 * (bins - 1) points.

    >>> Filterbank(np.ones(4), np.eye(3))(np.array([[1.0, 0.0, -1.0, 0.0]]))
    array([[0., 4., 0.]], dtype=float32)
    """

    def __init__(self, taper: FloatArray, weights: FloatArray) -> None:
        self.taper, self.size = taper.astype(np.float32), 2 * (weights.shape[1] - 1)
        self.weights = np.ascontiguousarray(weights.T * self.size**2, dtype=np.float32)

    def __call__(self, windows: FloatArray) -> FloatArray:
        """Return the band energies: (frames, samples) -> (frames, bands)."""
        energies = np.empty((len(windows), self.weights.shape[1]), dtype=np.float32)
        rows = max(_TILE_SAMPLES // self.size, 1)
        padded = np.zeros((min(rows, len(windows)), self.size), dtype=np.float32)
        for tile in batches(len(windows), rows):
            frames = padded[: len(windows[tile])]
            # On overlapping rows, einsum multiplies faster than `*` does.
            tapered = frames[:, : len(self.taper)]
            np.einsum("tn,n->tn", windows[tile], self.taper, out=tapered, casting="same_kind")
            # With the default norm, NumPy would work in double precision, at half the speed.
            # The weights undo this one's division by the size.
            power = np.abs(np.fft.rfft(frames, norm="forward"))
            np.matmul(np.square(power, out=power), self.weights, out=energies[tile])
        return energies
