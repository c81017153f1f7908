"""The energy gate that tells speech from pauses and steady noise, at any gain."""

import numpy as np

from phonekit import BoolArray, FloatArray, Frames, Recording, Transform
from phonekit_segmenters.boundaries.filters import lower_envelope, moving_max, moving_mean
from phonekit_segmenters.boundaries.spectrogram import FRAME_RATE, loudness, spectrogram

_STEADY = 3 * FRAME_RATE  # no phone lasts this long, so what does is background
_ABOVE_NOISE = 10 ** (9 / 10)
_BELOW_SPEECH = 10 ** (-37 / 10)
_NEGLIGIBLE = 10 ** (-50 / 10)
_MARGIN = 6  # frames, so that the boundaries at the edges of speech lie inside it
_FADE = 3

ACTIVITY_REACH = _STEADY + 100
"""How many frames to each side the gate looks."""


def noise_floor(power: FloatArray) -> FloatArray:
    """The steady background in each band of a spectrogram, by minimum statistics."""
    return lower_envelope(moving_mean(power, reach=5), length=_STEADY)


def active_frames(power: FloatArray, floor: FloatArray, *, hangover: int = _MARGIN) -> BoolArray:
    """Which frames stand clear of the noise floor and are not far below the speech around them.

    Weak consonants drown in noise. A longer `hangover`, of up to 80 frames, keeps those that lie
    so near a clear frame, for a segmenter that can tell them from the noise.
    """
    loud = loudness(power)
    # A band that holds next to nothing, as a codec leaves it, may rise manyfold unheard.
    rise = (power / (floor + _NEGLIGIBLE * loud[:, None])).mean(axis=1)
    clear = moving_mean(rise, reach=2) > _ABOVE_NOISE
    audible = loud > _BELOW_SPEECH * moving_max(loud, reach=_STEADY)
    near = moving_max(clear & audible, reach=hangover)
    return np.asarray(near & moving_max(audible, reach=_MARGIN))


def gated(curve: FloatArray, active: BoolArray) -> FloatArray:
    """A curve faded to zero outside speech. A hard cut would leave a peak at the gate's edge."""
    return np.asarray(curve * moving_mean(active.astype(curve.dtype), reach=_FADE))


class _Activity(Transform):
    @property
    def context_frames(self) -> int:
        return ACTIVITY_REACH

    def compute(self, chunk: Frames) -> FloatArray:
        return active_frames(chunk.values, noise_floor(chunk.values))[:, None].astype(np.float32)


def activity(audio: Recording) -> Frames:
    """One column: 1 in and next to speech, 0 elsewhere. Memory is bounded."""
    return _Activity()(spectrogram.stream(audio))


def in_speech(audio: Recording, times: FloatArray) -> BoolArray:
    """Which of the times lie in or next to speech."""
    gate = activity(audio)
    return np.asarray(gate.values[gate.grid.nearest(times), 0] > 0)
