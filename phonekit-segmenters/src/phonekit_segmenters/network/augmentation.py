"""Other voices, rooms, channels and noises, simulated on batches of spectrograms.

Powers nearly add, so noise is a sum and reverberation a convolution along time. That is far
cheaper than working on samples, and every batch gets conditions of its own.
All arrays are (crops, frames, bands).
"""

from functools import cache

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from phonekit import Audio, BoolArray, FloatArray
from phonekit_features import mel_edges
from phonekit_segmenters.boundaries.spectrogram import (
    BANDS,
    FRAME_RATE,
    HIGH_HZ,
    LOW_HZ,
    spectrogram,
)

_CENTRES_HZ = mel_edges(bands=BANDS, low=LOW_HZ, high=HIGH_HZ)[1:-1]
_REVERBERANT, _TELEPHONE, _LOW_PASSED, _NOISY = 0.3, 0.25, 0.1, 0.5  # shares of the crops


def augmented(power: FloatArray, rng: Generator) -> FloatArray:
    """The crops as if recorded elsewhere, at about the level that they had."""
    count = len(power)
    changed = _warped(power, rng)
    if (rooms := rng.random(count) < _REVERBERANT).any():
        changed[rooms] += _reverberation(changed[rooms], rng)
    telephone = _chosen(_TELEPHONE, count, rng)
    low_pass, high_pass = _pass_bands(telephone, rng)
    changed *= _colour(count, 3, 5.0, rng) * _colour(count, 10, 2.5, rng) * low_pass * high_pass
    # Some noise came in before the channel, and some after it.
    noise = _noise(power.shape, rng) * np.where(_chosen(0.6, count, rng), low_pass, 1)
    noise *= _mean(changed) / _mean(noise) * _decibels(-35, -10, count, rng)
    changed += noise * (telephone | _chosen(_NOISY, count, rng))
    changed *= _loudest(power) / _loudest(changed) * _decibels(-4, 3, count, rng)
    return changed


def _warped(power: FloatArray, rng: Generator) -> FloatArray:
    """The bands stretched and shifted, as by another length of vocal tract."""
    bands, count = np.arange(BANDS), len(power)
    sources = bands * _uniform(0.9, 1.1, count, rng) + _uniform(-1.5, 1.5, count, rng)
    weights = np.maximum(1 - np.abs(bands[:, None] - sources.clip(0, BANDS - 1)), 0)
    return np.asarray(power @ weights.astype(np.float32))


def _reverberation(power: FloatArray, rng: Generator) -> FloatArray:
    """An exponential tail that falls by 60 dB in 0.15 to 0.8 s, and flutters as noise does."""
    count, frames, _ = power.shape
    delays = np.arange(frames)[:, None] / FRAME_RATE
    tails = 10 ** (-6 * delays / _uniform(0.15, 0.8, count, rng)) * (delays >= 0.01)
    tails *= _decibels(-20, -2, count, rng) / tails.sum(axis=1, keepdims=True)
    echoes = fftconvolve(power, tails.astype(np.float32), axes=1)[:, :frames]
    return np.asarray(np.maximum(echoes, 0) * _flutter(power.shape, rng))


def _pass_bands(telephone: BoolArray, rng: Generator) -> tuple[FloatArray, FloatArray]:
    count = len(telephone)
    high = np.where(_chosen(_LOW_PASSED, count, rng), _uniform(3500, 7000, count, rng), 20_000)
    high = np.where(telephone, _uniform(3300, 3900, count, rng), high)
    low = np.where(telephone, _uniform(200, 350, count, rng), _uniform(0, 100, count, rng))
    return 1 / (1 + (_CENTRES_HZ / high) ** 50), 1 / (1 + (low / _CENTRES_HZ) ** 8)


def _noise(shape: tuple[int, ...], rng: Generator) -> FloatArray:
    slope = (_CENTRES_HZ + 50) ** _uniform(-1.5, 0.7, shape[0], rng)
    return np.asarray(_flutter(shape, rng) * _colour(shape[0], 6, 4.0, rng) * slope)


def _colour(count: int, knots: int, deviation_db: float, rng: Generator) -> FloatArray:
    """Random frequency responses, straight in decibels between evenly spaced knots."""
    places = np.linspace(0, knots - 1, BANDS)
    weights = np.maximum(1 - np.abs(np.arange(knots)[:, None] - places), 0)
    return np.asarray(10 ** (rng.normal(0, deviation_db, (count, 1, knots)) @ weights / 10))


def _flutter(shape: tuple[int, ...], rng: Generator) -> FloatArray:
    """Stretches of the spectrogram of white noise, whose mean is 1 in each band."""
    white, (count, frames, _) = _white_noise(), shape
    return np.asarray(white[rng.integers(len(white) - frames, size=(count, 1)) + np.arange(frames)])


@cache
def _white_noise() -> FloatArray:
    samples = np.random.default_rng(0).standard_normal(30 * spectrogram.rate)
    power = spectrogram(Audio(samples, spectrogram.rate)).values
    return np.asarray(power / power.mean(axis=0))


def _uniform(low: float, high: float, count: int, rng: Generator) -> FloatArray:
    return rng.uniform(low, high, (count, 1, 1))


def _decibels(low: float, high: float, count: int, rng: Generator) -> FloatArray:
    return 10 ** (_uniform(low, high, count, rng) / 10)


def _chosen(share: float, count: int, rng: Generator) -> BoolArray:
    return _uniform(0, 1, count, rng) < share


def _mean(power: FloatArray) -> FloatArray:
    return np.asarray(power.mean(axis=(1, 2), keepdims=True))


def _loudest(power: FloatArray) -> FloatArray:
    return np.asarray(power.sum(axis=2, keepdims=True).max(axis=1, keepdims=True))
