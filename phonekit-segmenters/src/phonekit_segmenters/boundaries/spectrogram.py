"""The spectrogram that the activity gate, the blind segmenter and the network read."""

from typing import ClassVar

import numpy as np

from phonekit import Audio, FloatArray, Frames
from phonekit_features import LogMel
from phonekit_segmenters.boundaries.filters import moving_max, moving_mean

BANDS = 48
LOW_HZ, HIGH_HZ = 50.0, 7600.0
FRAME_RATE = 200
LEVEL_REACH = FRAME_RATE
"""A frame is measured against the loudest within this many frames."""

# Rising by 10 dB, so that weak fricatives count beside vowels, and rumble less.
_TILT = np.logspace(0, 1, BANDS, dtype=np.float32)


class _BandPowers(LogMel):
    """Power in mel bands, less each frame's DC offset, which would leak into the lowest."""

    rate: ClassVar[int] = 16000

    def compute(self, chunk: Audio) -> Frames:
        frames = super().compute(chunk)
        # The last window is filled up with zeros, and the cut would look like a click.
        frames.values[-1] = frames.values[-2:][0]
        return frames

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        # On such short rows, einsum adds several times as fast as `mean` does.
        centred = windows - np.einsum("tn->t", windows)[:, None] / windows.shape[1]
        return np.exp(super().measure(centred, rate)) * _TILT


spectrogram = _BandPowers(
    bands=BANDS, low_hz=LOW_HZ, high_hz=HIGH_HZ, window_ms=12.5, hop_ms=1000 / FRAME_RATE
)
"""Power in mel bands. The window is short enough to part a stop's burst from its closure."""


def loudness(power: FloatArray) -> FloatArray:
    """Return the mean band power over 25 ms, which evens out pitch pulses: -> (frames,)."""
    return moving_mean(np.einsum("tb->t", power) / power.shape[1], reach=2)


def speech_level(power: FloatArray) -> FloatArray:
    """Return the greatest loudness within a second of each frame: -> (frames, 1).

    Power divided by this does not depend on the recording's gain.
    """
    return moving_max(loudness(power), reach=LEVEL_REACH)[:, None]
