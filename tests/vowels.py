"""Synthetic vowels of known pitch and formants."""

import numpy as np
from scipy.signal import lfilter

# The means of Peterson and Barney (1952), with two higher formants.
MAN = {
    "i": (270, 2290, 3010),
    "ɛ": (530, 1840, 2480),
    "ɑ": (730, 1090, 2440),
    "u": (300, 870, 2240),
}
WOMAN = {
    "i": (310, 2790, 3310),
    "ɛ": (610, 2330, 2990),
    "ɑ": (850, 1220, 2810),
    "u": (370, 950, 2670),
}
BANDWIDTHS = (70, 90, 120, 170, 250)


def vowel(formants, f0, *, rate=16000, seconds=0.3, source="glottal"):
    """Pulses through a cascade of resonators: flat, falling 6 dB an octave, or Rosenberg's."""
    phase = (np.arange(round(seconds * rate)) * f0 / rate) % 1
    if source == "glottal":
        closing = np.where(phase < 0.56, np.cos(np.pi * (phase - 0.4) / 0.32), 0)
        flow = np.where(phase < 0.4, (1 - np.cos(np.pi * phase / 0.4)) / 2, closing)
        sound = np.diff(flow, prepend=0)
    else:
        pulses = (np.diff(phase, prepend=1) < 0).astype(float)
        sound = pulses if source == "flat" else lfilter([1], [1, -0.95], pulses)
    higher = (3500, 4500) if f0 < 160 else (4100, 5000)
    for hertz, bandwidth in zip((*formants, *higher), BANDWIDTHS, strict=True):
        if hertz < rate / 2:
            radius = np.exp(-np.pi * bandwidth / rate)
            poles = [1, -2 * radius * np.cos(2 * np.pi * hertz / rate), radius**2]
            sound = lfilter([1], poles, sound)
    return 0.5 * sound / np.abs(sound).max() + np.random.default_rng(0).normal(0, 1e-4, len(sound))
