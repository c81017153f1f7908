"""All that the aligner measures in a recording."""

from dataclasses import dataclass

import numpy as np

from phonekit import Chain, CurveSegmenter, FloatArray, Frames, Recording
from phonekit_segmenters.boundaries.filters import moving_mean
from phonekit_segmenters.boundaries.spectrogram import spectrogram

# Bands of the spectrogram: voicing up to 400 Hz, formants from 500 to 2,800, friction from 3,500.
_BANDS = (slice(0, 7), slice(9, 31), slice(35, None))
_RANGE_DB = (25.0, 55.0)
_FRICTION_BELOW_DB = 18.0
_STEADY_DB = 8.0


@dataclass(frozen=True, eq=False)
class Evidence:
    frames: Frames
    levels: FloatArray
    """(frames, 3): the low, middle and high band, from the noise floor at 0 to the peak at 1."""
    curve: FloatArray
    """From 0 to 1: the evidence for a boundary just before each frame."""
    duration: float
    steady: bool
    """Whether the level hardly moves, as in silence or noise."""
    narrow: bool
    """Whether the high band is nearly empty, as in telephone speech."""


def gather(audio: Recording, features: Chain, boundaries: CurveSegmenter | None) -> Evidence:
    frames = features.stream(audio).loaded()
    spectra = spectrogram.stream(audio)
    powers = np.concatenate([_band_powers(block.values) for block in spectra.blocks()])
    decibels = 10 * np.log10(moving_mean(powers, reach=1))[spectra.grid.nearest(frames.times)]
    curve = np.ones(frames.grid.count)
    if boundaries is not None:
        with boundaries.blamed():
            found = boundaries.curve(audio)
        curve = np.interp(frames.times - frames.grid.hop / 2, found.times, found.values[:, 0])
    floor, peak = np.percentile(decibels, [5, 99.5], axis=0)
    steady = bool((peak - floor)[1:].max() < _STEADY_DB)
    narrow = bool(peak[1] - peak[2] > _FRICTION_BELOW_DB)
    return Evidence(frames, _scaled(decibels, floor, peak), curve, audio.duration, steady, narrow)


def _band_powers(power: FloatArray) -> FloatArray:
    return np.column_stack([power[:, band].sum(axis=1) for band in _BANDS])


def _scaled(decibels: FloatArray, floor: FloatArray, peak: FloatArray) -> FloatArray:
    # A word may have no friction to set that band's peak, and no pause to set the floor.
    peak = np.append(peak[:2], max(peak[2], peak[1] - _FRICTION_BELOW_DB))
    extent = np.clip(peak - floor, *_RANGE_DB)
    return np.asarray(np.clip(1 + (decibels - peak) / extent, 0, 1), dtype=np.float32)
