"""Other voices, rooms, channels and noises, simulated on batches of spectrograms.

Powers nearly add, so noise is a sum and reverberation a convolution along time. That is far
cheaper than working on samples, and every batch gets conditions of its own.
All arrays are (crops, frames, bands).
"""

from functools import cache

import numpy as np
from numpy.random import Generator
from scipy.signal import butter, fftconvolve, sosfilt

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
# The shares of the crops that get each condition.
_REVERBERANT, _TELEPHONE, _LOW_PASSED, _NOISY = 0.2, 0.12, 0.1, 0.35
_RUMBLING, _WHISPERED = 0.1, 0.02
_RUMBLE_HZ = (30, 60, 80, 120)


def augmented(power: FloatArray, rng: Generator) -> FloatArray:
    """Return the crops as if other people had been recorded elsewhere."""
    count = len(power)
    changed = _warped(power, rng)
    if (whispers := rng.random(count) < _WHISPERED).any():
        unvoiced = 1 / (1 + (600 / _CENTRES_HZ) ** 4)
        changed[whispers] *= unvoiced * _flutter(changed[whispers].shape, rng)
    if (rooms := rng.random(count) < _REVERBERANT).any():
        changed[rooms] += _reverberation(changed[rooms], rng)
    telephone = _chosen(_TELEPHONE, count, rng)
    low_pass, high_pass = _pass_bands(telephone, rng)
    response = _colour(count, 3, 5.0, rng) * _colour(count, 10, 2.5, rng) * low_pass * high_pass
    changed *= response.astype(np.float32)
    level = _mean(changed)
    # Some noise came in before the channel, and some after it.
    spectrum = _noise_spectra(count, rng) * np.where(_chosen(0.6, count, rng), low_pass, 1)
    spectrum *= level / _mean(spectrum) * _decibels(-35, -2, count, rng)
    spectrum = np.where(telephone | _chosen(_NOISY, count, rng), spectrum, 0)
    changed += _flutter(power.shape, rng) * spectrum.astype(np.float32)
    if (rumbling := rng.random(count) < _RUMBLING).any():
        rumble = _stretches(_rumble(rng.choice(_RUMBLE_HZ)), changed[rumbling].shape, rng)
        changed[rumbling] += rumble * level[rumbling] * _decibels(-20, 8, len(rumble), rng)
    return changed


def _warped(power: FloatArray, rng: Generator) -> FloatArray:
    """Return the bands stretched and shifted, as by another length of vocal tract."""
    bands, count = np.arange(BANDS), len(power)
    sources = bands * _uniform(0.93, 1.07, count, rng) + _uniform(-0.8, 0.8, count, rng)
    weights = np.maximum(1 - np.abs(bands[:, None] - sources.clip(0, BANDS - 1)), 0)
    return np.asarray(power @ weights.astype(np.float32))


def _reverberation(power: FloatArray, rng: Generator) -> FloatArray:
    """Return an exponential tail that falls by 60 dB in 0.15 to 0.8 s, fluttering as noise."""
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


def _noise_spectra(count: int, rng: Generator) -> FloatArray:
    slope = (_CENTRES_HZ + 50) ** _uniform(-1.5, 1.3, count, rng)
    return np.asarray(_colour(count, 6, 4.0, rng) * slope)


def _colour(count: int, knots: int, deviation_db: float, rng: Generator) -> FloatArray:
    """Return random frequency responses, straight in decibels between evenly spaced knots."""
    places = np.linspace(0, knots - 1, BANDS)
    weights = np.maximum(1 - np.abs(np.arange(knots)[:, None] - places), 0)
    return np.asarray(10 ** (rng.normal(0, deviation_db, (count, 1, knots)) @ weights / 10))


def _flutter(shape: tuple[int, ...], rng: Generator) -> FloatArray:
    """Return stretches of the spectrogram of white noise, whose mean is 1 in each band."""
    return _stretches(_white_noise(), shape, rng)


def _stretches(power: FloatArray, shape: tuple[int, ...], rng: Generator) -> FloatArray:
    count, frames, _ = shape
    return np.asarray(power[rng.integers(len(power) - frames, size=(count, 1)) + np.arange(frames)])


@cache
def _rumble(cutoff_hz: int) -> FloatArray:
    """Return the spectrogram of low-passed noise, with a mean of 1."""
    white = np.random.default_rng(0).standard_normal(30 * spectrogram.rate)
    samples = sosfilt(butter(4, cutoff_hz, fs=spectrogram.rate, output="sos"), white)
    power = spectrogram(Audio(samples, spectrogram.rate)).values
    return np.asarray(power / power.mean())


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
