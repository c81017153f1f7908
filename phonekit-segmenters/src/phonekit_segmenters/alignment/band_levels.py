"""The loudness of three bands, which is all that a flat start knows how to judge at first."""

import numpy as np

from phonekit import FloatArray
from phonekit_segmenters.boundaries.filters import moving_mean
from phonekit_segmenters.network.inputs import interpolated

# Bands of the spectrogram: voicing up to 400 Hz, formants from 500 to 2,800, friction from 3,500.
_BANDS = (slice(0, 7), slice(9, 31), slice(35, None))
_FLOOR_QUANTILE, _PEAK_QUANTILE = 0.05, 0.995
_RANGE_DB = (25.0, 55.0)
_FRICTION_BELOW_DB = 18.0
_STEADY_DB = 8.0


def band_powers(power: FloatArray) -> FloatArray:
    """Return the low, middle and high band of a `spectrogram`: (frames, bands) -> (frames, 3)."""
    return np.column_stack([np.einsum("tb->t", power[:, band]) for band in _BANDS])


def band_levels(powers: FloatArray) -> tuple[FloatArray, bool]:
    """Return a recording's `band_powers` from the noise floor at 0 to the peak at 1.

    The second value says whether they hardly move, as in silence or steady noise.
    """
    decibels = 10 * np.log10(moving_mean(powers, reach=1))
    ranks = np.array([_FLOOR_QUANTILE, _PEAK_QUANTILE]) * (len(decibels) - 1)
    floor, peak = interpolated(np.sort(decibels, axis=0), ranks)  # np.quantile is far slower
    steady = bool((peak - floor)[1:].max() < _STEADY_DB)
    # A word may have no friction to set that band's peak, and no pause to set the floor.
    peak[2] = max(peak[2], peak[1] - _FRICTION_BELOW_DB)
    extent = np.clip(peak - floor, *_RANGE_DB)
    return np.asarray(np.clip(1 + (decibels - peak) / extent, 0, 1), dtype=np.float32), steady
