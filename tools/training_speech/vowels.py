"""Sustained vowels from a formant synthesiser, which the network must tell from hum and music."""

from collections.abc import Iterator

import numpy as np
from scipy.signal import lfilter

from phonekit import Tier
from training_speech.non_speech import RATE, times

FORMANTS_HZ = {  # round figures for a man's voice
    "i": (280, 2250, 2900),
    "e": (400, 2050, 2600),
    "ɛ": (550, 1800, 2500),
    "a": (750, 1300, 2500),
    "ɑ": (700, 1050, 2500),
    "o": (430, 800, 2450),
    "u": (310, 750, 2300),
    "ə": (500, 1450, 2450),
}


def clips(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Tier]]:
    """Yield 200 clips, each of one vowel between two pauses."""
    for label in rng.choice(list(FORMANTS_HZ), 200):
        voice, (before, after) = vowel(label, rng), rng.integers(RATE // 10, RATE, 2)
        samples = np.pad(voice, (before, after))
        samples += rng.normal(0, voice.std() * 10 ** rng.uniform(-3, -1.3), len(samples))
        edges, duration = [before / RATE, (before + len(voice)) / RATE], len(samples) / RATE
        yield samples, Tier.from_boundaries(edges, duration, labels=["", label, ""], name="phones")


def vowel(label: str, rng: np.random.Generator) -> np.ndarray:
    time, pitch = times(rng.uniform(0.4, 2.5)), 80 * 3.2 ** rng.random()
    waver = rng.choice([0, 0.01, 0.03]) * np.sin(2 * np.pi * rng.uniform(0.2, 6) * time)
    samples = np.diff(np.cumsum(pitch * (1 + waver)) // RATE, prepend=0)
    samples = lfilter([1], [1, -rng.uniform(0.5, 0.98)], samples - samples.mean())
    tract = (pitch / 110) ** 0.2  # higher voices have shorter ones
    for centre in (*FORMANTS_HZ[label], 3500, 4500)[: rng.integers(3, 6)]:
        radius = np.exp(-np.pi * (rng.uniform(40, 110) + 0.03 * centre) / RATE)
        angle = 2 * np.pi * centre * tract * rng.uniform(0.94, 1.06) / RATE
        samples = lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], samples)
    if rng.random() < 0.5:
        samples = np.diff(samples, prepend=0)
    return samples * np.minimum(np.minimum(time, time[::-1]) / rng.uniform(0.005, 0.04), 1)
