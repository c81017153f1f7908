"""Intensity in decibels, on the scale that Praat uses."""

import numpy as np

from phonekit import FloatArray, Framewise, WindowMs

_THRESHOLD_OF_HEARING = 2e-5  # in pascals, with full scale taken as one pascal
_KAISER_BETA = 20.0  # side lobes at -190 dB, so that pitch periods leave no ripple


class Intensity(Framewise):
    """Intensity in dB, on Praat's scale: a full-scale sine has 91 dB. Digital silence gives 0.

    It is the power under a Kaiser window, without the frame's mean. The default window smooths
    away the periods of a pitch of 100 Hz or more.

    >>> tone = phonekit.Audio(np.sin(np.arange(16000) / 5), 16000)
    >>> round(float(Intensity()(tone).values[50, 0]))
    91
    """

    window_ms: WindowMs = 64.0

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        weights = np.kaiser(windows.shape[1], _KAISER_BETA).astype(np.float32)
        centred = windows - windows.mean(axis=1, keepdims=True)
        power = np.square(centred) @ (weights / weights.sum()) / _THRESHOLD_OF_HEARING**2
        return np.asarray(10 * np.log10(np.maximum(power, 1.0))[:, None])
