"""Voice activity detection by energy: speech against pauses and steady noise, at any gain."""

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
    """Return the steady background's power in each band and frame, by minimum statistics."""
    return lower_envelope(moving_mean(power, reach=5), length=_STEADY)


def active_frames(power: FloatArray, floor: FloatArray, *, hangover: int = _MARGIN) -> BoolArray:
    """Return which frames are speech: well above the noise, and not far below the speech.

    Args:
        power: A `spectrogram`'s values, (frames, bands).
        floor: Its `noise_floor`.
        hangover: Frames this near to a clear one count too, up to 80. More keeps weak consonants
            that drown in noise, for a segmenter that can tell them from it.
    """
    loud = loudness(power)
    # A band that holds next to nothing, as a codec leaves it, may rise manyfold unheard.
    rise = (power / (floor + _NEGLIGIBLE * loud[:, None])).mean(axis=1)
    clear = moving_mean(rise, reach=2) > _ABOVE_NOISE
    audible = loud > _BELOW_SPEECH * moving_max(loud, reach=_STEADY)
    near = moving_max(clear & audible, reach=hangover)
    return np.asarray(near & moving_max(audible, reach=_MARGIN))


def gated(curve: FloatArray, active: BoolArray) -> FloatArray:
    """Return the curve faded to zero outside speech. A hard cut would leave a peak at the edge."""
    return np.asarray(curve * moving_mean(active.astype(curve.dtype), reach=_FADE))


class _Activity(Transform):
    @property
    def context_frames(self) -> int:
        return ACTIVITY_REACH

    def compute(self, chunk: Frames) -> FloatArray:
        return active_frames(chunk.values, noise_floor(chunk.values))[:, None].astype(np.float32)


def activity(audio: Recording) -> Frames:
    """Return one column of 5 ms frames: 1 in and next to speech, 0 elsewhere."""
    return _Activity()(spectrogram.stream(audio))


def in_speech(audio: Recording, times: FloatArray) -> BoolArray:
    """Return which of the times, in seconds, lie in or next to speech."""
    gate = activity(audio)
    return np.asarray(gate.values[gate.grid.nearest(times), 0] > 0)
