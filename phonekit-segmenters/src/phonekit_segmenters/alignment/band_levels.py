"""The loudness of three bands, which is all that a flat start knows how to judge at first."""

import numpy as np

from phonekit import FloatArray, Grid, Recording
from phonekit_segmenters.boundaries.filters import moving_mean
from phonekit_segmenters.boundaries.spectrogram import spectrogram

# Bands of the spectrogram: voicing up to 400 Hz, formants from 500 to 2,800, friction from 3,500.
_BANDS = (slice(0, 7), slice(9, 31), slice(35, None))
_RANGE_DB = (25.0, 55.0)
_FRICTION_BELOW_DB = 18.0
_STEADY_DB = 8.0


def band_levels(audio: Recording, grid: Grid) -> tuple[FloatArray, bool]:
    """Return the levels at each frame, and whether they hardly move, as in silence or noise.

    The levels are (frames, 3): the low, middle and high band, from the noise floor at 0 to the
    peak at 1.
    """
    spectra = spectrogram.stream(audio)
    powers = np.concatenate([_band_powers(block.values) for block in spectra.blocks()])
    decibels = 10 * np.log10(moving_mean(powers, reach=1))[spectra.grid.nearest(grid.times)]
    floor, peak = np.percentile(decibels, [5, 99.5], axis=0)
    steady = bool((peak - floor)[1:].max() < _STEADY_DB)
    # A word may have no friction to set that band's peak, and no pause to set the floor.
    peak[2] = max(peak[2], peak[1] - _FRICTION_BELOW_DB)
    extent = np.clip(peak - floor, *_RANGE_DB)
    return np.asarray(np.clip(1 + (decibels - peak) / extent, 0, 1), dtype=np.float32), steady


def _band_powers(power: FloatArray) -> FloatArray:
    return np.column_stack([power[:, band].sum(axis=1) for band in _BANDS])
