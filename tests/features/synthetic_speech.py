"""A signal with the range of speech, for the tests of feature steps."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from phonekit import Audio


def speech(seconds=0.5, rate=16000, seed=0):
    """Pulses and noise through two formants, swelling and fading three times a second."""
    times = np.arange(round(seconds * rate)) / rate
    samples = np.random.default_rng(seed).normal(0, 0.1, len(times))
    samples[:: rate // 120] += 1
    for hz in (600, 1800):
        radius = np.exp(-np.pi * 150 / rate)
        poles = [1, -2 * radius * np.cos(2 * np.pi * hz / rate), radius**2]
        samples = samples + 0.2 * lfilter([1], poles, samples)
    samples *= 1.05 + np.sin(6 * np.pi * times)
    return Audio(0.5 * samples / np.abs(samples).max(), rate)


def tone(hz, seconds=0.5, rate=16000):
    return Audio(np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate), rate)


def whole_frames(audio, length, hop):
    """The frames that need no padding, in double precision."""
    return sliding_window_view(audio.samples.astype(float), length)[::hop].copy()
