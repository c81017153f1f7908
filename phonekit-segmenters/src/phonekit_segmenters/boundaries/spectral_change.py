"""The blind segmenter: boundaries where the spectrum changes fastest."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import CurveSegmenter, FloatArray, Frames, Recording, Tier, Transform
from phonekit_segmenters.boundaries.activity import (
    ACTIVITY_REACH,
    active_frames,
    gated,
    noise_floor,
)
from phonekit_segmenters.boundaries.filters import correlate, gaussian
from phonekit_segmenters.boundaries.peaks import Sensitivity, pick_peaks
from phonekit_segmenters.boundaries.spectrogram import FRAME_RATE, spectrogram, speech_level

# Tuned on the TIMIT sample's dr1 to dr3 and VoxAngeles' languages a to e.
_NOISE_MASK = 2.0  # times the noise floor is added to each band, to hide the noise's own flutter
_RANGE = 1e-6  # nothing counts that is 60 dB below the speech
_EXPONENT = 0.1  # nearly a logarithm, but change in loud bands weighs more
_BAND_SMOOTHING = 1.0  # bands; blurs the harmonics, whose movement is pitch and not a new phone
_LOUDNESS_DISCOUNT = 0.3  # the share of the change common to all bands that is ignored
_SCALE = 0.5  # the change, for each frame, at which the curve is at 0.76
_THRESHOLD = 0.135
_LAG_SECONDS = 0.002  # people place a boundary this much after the steepest change


def spectral_change(power: FloatArray, floor: FloatArray, *, deviation: float) -> FloatArray:
    """Return the RMS slope of the compressed bands: (frames, bands) -> (frames,).

    The slope is taken by the derivative of a Gaussian whose `deviation` is in frames.
    """
    relative = (power + _NOISE_MASK * floor) / speech_level(power) + _RANGE
    blur = correlate(np.eye(power.shape[1], dtype=power.dtype), gaussian(_BAND_SMOOTHING))
    bands = (relative**_EXPONENT / _EXPONENT) @ blur.T
    slopes = correlate(bands, gaussian(deviation, derivative=True))
    slopes -= _LOUDNESS_DISCOUNT * slopes.mean(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.mean(slopes**2, axis=1)))


class _Change(Transform):
    deviation: float

    @property
    def context_frames(self) -> int:
        return ACTIVITY_REACH + len(gaussian(self.deviation))

    def compute(self, chunk: Frames) -> FloatArray:
        power, floor = chunk.values, noise_floor(chunk.values)
        change = spectral_change(power, floor, deviation=self.deviation)
        return gated(np.tanh(change / _SCALE), active_frames(power, floor))[:, None]


class SpectralChange(CurveSegmenter):
    """Peaks of spectral change. Needs no training, and is quiet in pauses and steady noise."""

    sensitivity: Sensitivity = 0.5
    smoothing_ms: Annotated[
        float, Interval(ge=2.5, le=50), "The deviation of the Gaussian that change is measured by."
    ] = 11.5

    def curve(self, audio: Recording) -> Frames:
        change = _Change(deviation=self.smoothing_ms / 1000 * FRAME_RATE)
        curve = change(spectrogram.stream(audio))
        return Frames(curve.values, replace(curve.grid, origin=curve.grid.origin + _LAG_SECONDS))

    def segment(self, audio: Recording) -> Tier:
        peaks = pick_peaks(self.curve(audio), threshold=_THRESHOLD, sensitivity=self.sensitivity)
        return peaks.tier(audio.duration)
