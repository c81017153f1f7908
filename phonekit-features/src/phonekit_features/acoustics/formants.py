"""Formants as the poles of a linear predictor, and the settings that suit a voice.

The predictor is fitted to the spectrum below the ceiling (Makhoul, 1975, "Spectral linear
prediction: properties and applications"), which equals resampling to twice the ceiling.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from annotated_types import Interval
from numpy.lib.stride_tricks import sliding_window_view

from phonekit import FloatArray, Framewise
from phonekit_features.acoustics.pitch import typical_voicing

CEILINGS_HZ = (5000, 5250, 5500, 5800, 6200, 6600, 7000)
"""The formant ceilings that `Formants.suited_to` tries, from a man's to a child's."""

_FORMANTS = 3
_PREEMPHASIS_HZ = 50.0
_EDGE_HZ = 50.0  # a pole this near to zero or the ceiling only shapes the slope
_WIDEST_HZ = 1000.0  # and so does one with a greater bandwidth
# The highest F1 as a share of the ceiling, and the highest F2: 1,200 and 3,120 Hz for a man.
_HIGHEST_F1, _F2_OVER_F1 = 0.24, 2.6
_WHITE_NOISE = 1e-9  # of a frame's power: it keeps the equations solvable for a pure tone
_SILENT = 1e-12  # the power of a frame with nothing to measure
_REWEIGHTINGS = 3
# A ceiling's cost is its tracks' roughness plus these. Tuned on TIMIT's speakers of dr1 to dr3,
# VoxAngeles's languages a to e, and synthetic voices.
_BANDWIDTH_COST, _UNUSUAL_COST = 0.1, 10.0
_USUAL_CEILINGS = (100, 120, 200, 300), (4800, 5000, 5550, 6000)  # by pitch, both in Hz
_WHISPERED_CEILING_HZ = 5400
# Between those speakers' voices and synthetic ones, in dB.
_CLEAN_PULSES, _STEADY_HARMONICS = 11.5, 19.0


def power_spectra(windows: FloatArray) -> FloatArray:
    """Return each frame's power under a Gaussian taper: (frames, samples) -> (frames, bins)."""
    length = windows.shape[1]
    tapered = (windows - windows.mean(axis=1, keepdims=True)) * _gaussian(length)
    spectra = np.fft.rfft(tapered, 1 << length.bit_length())
    return np.asarray(spectra.real**2 + spectra.imag**2, dtype=float)


def predictor(spectra: FloatArray, rate: int, *, ceiling_hz: float, order: int) -> FloatArray:
    """Return the coefficients that predict a sample from those before it, at twice the ceiling.

    By the autocorrelation method, after pre-emphasis: (frames, bins) -> (frames, order).
    """
    cosines = _cosines(spectra.shape[1], rate, ceiling_hz, order)
    lags = spectra[:, : len(cosines)] @ cosines
    lags[:, 0] = lags[:, 0] * (1 + _WHITE_NOISE) + _SILENT
    toeplitz = lags[:, np.abs(np.arange(order)[:, None] - np.arange(order))]
    return np.asarray(np.linalg.solve(toeplitz, lags[:, 1:, None])[..., 0])


def reweighted_predictor(
    windows: FloatArray, rate: int, *, ceiling_hz: float, order: int
) -> tuple[FloatArray, FloatArray]:
    """Return a predictor's coefficients without the pull of the harmonics, and a peakiness in dB.

    Least squares also fits the glottal pulses, which draws a formant toward the nearest harmonic.
    Here samples with a large error lose weight (Lee, 1988), and those in the ringing after a pulse
    gain it (Ma, Kamp and Willems, 1993). There is one more pole, for the source's slope. The
    peakiness, (frames,), is the squared error's mean over its geometric mean: it is high where the
    error is nothing but pulses.
    """
    length = round(2 * ceiling_hz * windows.shape[1] / rate)
    centred = windows - windows.mean(axis=1, keepdims=True, dtype=float)
    samples = np.fft.irfft(np.fft.rfft(centred), length)
    samples = samples[:, 1:] - _preemphasis(ceiling_hz) * samples[:, :-1]
    rows = sliding_window_view(samples, order + 2, axis=1)[:, :, ::-1].copy()
    energy = np.einsum("fsk,fsk->fs", rows[:, :, 1:], rows[:, :, 1:])
    taper = np.square(_gaussian(rows.shape[1]), dtype=float)
    taper /= taper.sum()
    weights = taper[None]
    for _ in range(1 + _REWEIGHTINGS):
        covariance = (rows * weights[:, :, None]).transpose(0, 2, 1) @ rows
        ridge = (_WHITE_NOISE * covariance[:, :1, :1] + _SILENT**2) * np.eye(order + 1)
        coefficients = np.linalg.solve(covariance[:, 1:, 1:] + ridge, covariance[:, 1:, :1])
        errors = np.square(rows[:, :, :1] - rows[:, :, 1:] @ coefficients)[..., 0] + _SILENT**2
        errors += (np.roll(errors, 1, axis=1) + np.roll(errors, -1, axis=1)) / 2  # a pulse's width
        errors /= (errors @ taper)[:, None]
        weights = taper * energy / (1 + errors) ** 2
    return coefficients[..., 0], -10 * np.log10(errors) @ taper


def resonances(
    coefficients: FloatArray, ceiling_hz: float, *, highest_f1_hz: float
) -> tuple[FloatArray, FloatArray]:
    """Return the frequencies and bandwidths in Hz of predictors' three lowest formants.

    (frames, order) -> two of (frames, 3), with 0 for a formant that a predictor lacks. Where no
    pole is low enough to be F1, as in a faint or nasal vowel, F2 does not take its place.
    """
    companion = np.tile(np.eye(coefficients.shape[1], k=-1), (len(coefficients), 1, 1))
    companion[:, 0] = coefficients
    poles = np.linalg.eigvals(companion)
    frequencies = ceiling_hz / np.pi * np.angle(poles)
    bandwidths = 2 * ceiling_hz / np.pi * np.abs(np.log(np.abs(poles) + _SILENT))
    inside = (frequencies > _EDGE_HZ) & (frequencies < ceiling_hz - _EDGE_HZ)
    narrow, low = inside & (bandwidths < _WIDEST_HZ), inside & (frequencies < highest_f1_hz)
    formant = narrow | (low & ~(narrow & low).any(axis=1, keepdims=True))
    lowest = np.argsort(np.where(formant, frequencies, np.inf), axis=1)[:, :_FORMANTS]
    both = np.take_along_axis(np.where(formant, [frequencies, bandwidths], 0), lowest[None], axis=2)
    for index, highest in enumerate((highest_f1_hz, _F2_OVER_F1 * highest_f1_hz)):
        missed = both[0, :, index] > highest
        both[:, missed, index + 1 :] = both[:, missed, index:-1]
        both[:, missed, index] = 0
    frequencies, bandwidths = both
    return frequencies, bandwidths


class Formants(Framewise):
    """The first three formants in Hz, or 0 for one that is not found.

    >>> Formants(ceiling_hz=5000)(phonekit.read_audio("a.wav")).values.shape[1]
    3
    """

    ceiling_hz: Annotated[
        float,
        Interval(ge=2000, le=12000),
        "The frequency below which five formants lie: about 5000 for men and 5500 for women.",
    ] = 5500.0
    method: Annotated[
        Literal["plain", "reweighted"],
        "`reweighted` is slower, and frees the formants of a clean voice from its harmonics.",
    ] = "plain"
    window_ms: Annotated[
        float, Interval(ge=10, le=1000), "The Gaussian's whole length, twice its effective one."
    ] = 50.0

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        top, order = self._band(rate)
        if self.method == "plain":
            coefficients = predictor(power_spectra(windows), rate, ceiling_hz=top, order=order)
        else:
            coefficients = reweighted_predictor(windows, rate, ceiling_hz=top, order=order)[0]
        return resonances(coefficients, top, highest_f1_hz=_HIGHEST_F1 * self.ceiling_hz)[0]

    def suited_to(self, vowels: FloatArray, rate: int) -> Self:
        """Return a copy with the ceiling and the method that suit one speaker.

        With too high a ceiling a pole has two formants to cover, and with too low a one there is a
        pole to spare. Either makes tracks jump and bandwidths grow, so the ceiling is the one with
        the smoothest and sharpest tracks, much as in FastTrack (Barreda, 2021), near that which is
        usual for the voice's pitch. The method is `reweighted` for a very clean or steady voice.

        Args:
            vowels: (vowels, frames, samples), three or more evenly spaced frames of each vowel.
            rate: In Hz.
        """
        spectra = power_spectra(vowels.reshape(-1, vowels.shape[2]))
        middles = vowels[:, vowels.shape[1] // 2]
        pitch, harmonicity = typical_voicing(middles, rate)
        usual = np.interp(pitch, *_USUAL_CEILINGS) if pitch else _WHISPERED_CEILING_HZ

        def cost(candidate: Self) -> float:
            top, order = candidate._band(rate)
            coefficients = predictor(spectra, rate, ceiling_hz=top, order=order)
            highest = _HIGHEST_F1 * candidate.ceiling_hz
            frequencies, bandwidths = resonances(coefficients, top, highest_f1_hz=highest)
            tracks = np.log(np.maximum(frequencies, _EDGE_HZ)).reshape(len(vowels), -1, _FORMANTS)
            widths = np.log(np.where(frequencies > 0, np.maximum(bandwidths, 30), 2 * _WIDEST_HZ))
            unusual = math.log(candidate.ceiling_hz / usual) ** 2
            roughness = np.abs(np.diff(tracks, 2, axis=1)).mean()
            return float(roughness + _BANDWIDTH_COST * widths.mean() + _UNUSUAL_COST * unusual)

        best = min((replace(self, ceiling_hz=hertz) for hertz in CEILINGS_HZ), key=cost)
        top, order = best._band(rate)
        peakiness = reweighted_predictor(middles, rate, ceiling_hz=top, order=order)[1]
        clean = peakiness.mean() > _CLEAN_PULSES or harmonicity > _STEADY_HARMONICS
        return replace(best, method="reweighted") if clean else best

    def _band(self, rate: int) -> tuple[float, int]:
        """Return the ceiling and the order, both lowered if the audio stops short of it."""
        top = min(self.ceiling_hz, rate / 2)
        return top, max(2 * round(5 * top / self.ceiling_hz), 2 * _FORMANTS)


def _gaussian(length: int) -> FloatArray:
    return np.exp(-48 * np.linspace(-0.5, 0.5, length, dtype=np.float32) ** 2)


def _preemphasis(ceiling_hz: float) -> float:
    return math.exp(-math.pi * _PREEMPHASIS_HZ / ceiling_hz)


@lru_cache(maxsize=64)
def _cosines(bins: int, rate: int, ceiling_hz: float, order: int) -> FloatArray:
    """Return the matrix from a power spectrum's bins below the ceiling to its emphasised lags."""
    hertz = np.linspace(0, rate / 2, bins)
    share = np.clip((ceiling_hz - hertz) / hertz[1] + 0.5, 0, 1)  # of a bin below the ceiling
    share[0] = 0.5
    angles = np.pi * hertz[share > 0] / ceiling_hz
    emphasis = np.abs(1 - _preemphasis(ceiling_hz) * np.exp(-1j * angles)) ** 2
    weights = share[share > 0] * emphasis
    return np.asarray(weights[:, None] * np.cos(angles[:, None] * np.arange(order + 1)))
