"""Fundamental frequency by autocorrelation.

Boersma (1993), "Accurate short-term analysis of the fundamental frequency and the
harmonics-to-noise ratio of a sampled sound", Proceedings of the Institute of Phonetic Sciences 17.
"""

import math
from functools import lru_cache
from typing import Annotated

import numpy as np
from annotated_types import Interval
from numpy.lib.stride_tricks import sliding_window_view

from phonekit import Audio, FloatArray, Frames, FrontEnd, Grid, HopMs, PhonekitError, Recording

_RATE = 8000
_PERIODS = 3  # of the lowest pitch in a window
_FINER = 2  # lags for each sample, which brings a parabola through a peak close to the true one
_CANDIDATES = 6
_WEAKEST = 0.2  # a lower peak never beats having no pitch
_TINY = np.finfo(np.float32).tiny
_LOUDNESS_SECONDS = 2.0  # silence is judged against the loudest sample this near
# The usual values of the paper's parameters. The two costs of a step are for a hop of 10 ms.
_CEILING_HZ = 600.0
_VOICING_THRESHOLD = 0.45
_SILENCE_THRESHOLD = 0.03
_OCTAVE_COST = 0.01
_OCTAVE_JUMP_COST = 0.35
_VOICING_CHANGE_COST = 0.14


def pitch_candidates(
    windows: FloatArray, rate: int, *, floor_hz: float, ceiling_hz: float
) -> tuple[FloatArray, FloatArray]:
    """Return the frequencies and strengths of the best peaks of each frame's autocorrelation.

    (frames, samples) -> two of (frames, candidates). A missing candidate has the strength -inf.
    """
    taper, lags, cosines = _lag_transform(windows.shape[1], rate, floor_hz, ceiling_hz)
    spectra = np.fft.rfft(windows * taper, 2 * (len(cosines) - 1))
    powers = spectra.real**2 + spectra.imag**2
    r = powers @ cosines / np.maximum(powers.sum(axis=1, keepdims=True), _TINY)
    middle = r[:, 1:-1]
    frame, lag = np.nonzero((middle > r[:, :-2]) & (middle >= r[:, 2:]) & (middle > _WEAKEST))
    before, peak, after = r[frame, lag], r[frame, lag + 1], r[frame, lag + 2]
    shift = (after - before) / (2 * ((peak - before) + (peak - after)))
    height, hertz = peak + (after - before) * shift / 4, rate / (lags[lag + 1] + shift / _FINER)
    # A peak above 1 comes of a change in amplitude, and is no better for it.
    strength = np.minimum(height, 1 / height) - _OCTAVE_COST * np.log2(ceiling_hz / hertz)
    order = np.lexsort((-strength, frame))
    order = order[(hertz[order] >= floor_hz) & (hertz[order] <= ceiling_hz)]
    rank = np.arange(len(order)) - np.searchsorted(frame[order], frame[order])
    order, rank = order[rank < _CANDIDATES], rank[rank < _CANDIDATES]
    frequencies = np.full((len(r), _CANDIDATES), floor_hz)
    strengths = np.full((len(r), _CANDIDATES), -np.inf)
    frequencies[frame[order], rank], strengths[frame[order], rank] = hertz[order], strength[order]
    return frequencies, strengths


def typical_voicing(windows: FloatArray, rate: int) -> tuple[float, float]:
    """Return the median pitch in Hz and harmonics-to-noise ratio in dB of (frames, samples).

    Both are 0 if most frames are unvoiced.
    """
    centred = windows - windows.mean(axis=1, keepdims=True)
    floor_hz = _PERIODS * rate / windows.shape[1]
    hertz, strengths = pitch_candidates(centred, rate, floor_hz=floor_hz, ceiling_hz=_CEILING_HZ)
    periodic = np.median(strengths[:, 0] + _OCTAVE_COST * np.log2(_CEILING_HZ / hertz[:, 0]))
    if periodic < _VOICING_THRESHOLD:
        return 0.0, 0.0
    pitch = np.median(hertz[np.isfinite(strengths[:, 0]), 0])
    return float(pitch), 10 * math.log10(periodic / max(1 - periodic, 1e-6))


def pitch_track(
    frequencies: FloatArray, strengths: FloatArray, unvoiced: FloatArray, *, hop: float
) -> FloatArray:
    """Return the path through the candidates that is strongest, less its jumps: (frames,) in Hz.

    Args:
        frequencies: (frames, candidates), in Hz.
        strengths: Of the same shape.
        unvoiced: (frames,) the strength of having no pitch, which is returned as 0.
        hop: In seconds.
    """
    octaves = np.log2(frequencies)
    costs = np.full((len(octaves), _CANDIDATES + 1, _CANDIDATES + 1), _VOICING_CHANGE_COST)
    costs[1:, 1:, 1:] = _OCTAVE_JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, 0, 0] = 0
    steps = np.column_stack([unvoiced, strengths])[:, :, None] - costs * (0.01 / hop)
    best = np.zeros(_CANDIDATES + 1)
    for step in steps:  # (to, from): each becomes the totals of the paths that end with it
        step += best
        best = step.max(axis=1)
    path = [int(best.argmax())]
    for origins in steps[:0:-1].argmax(axis=2).tolist():
        path.append(origins[path[-1]])
    return np.pad(frequencies, ((0, 0), (1, 0)))[np.arange(len(path)), path[::-1]]


class Pitch(FrontEnd):
    """Fundamental frequency in Hz, or 0 where the sound is unvoiced.

    >>> tone = phonekit.Audio(np.sin(2 * np.pi * 220 * np.arange(16000) / 16000), 16000)
    >>> round(float(Pitch()(tone).values[50, 0]))
    220
    """

    floor_hz: Annotated[float, Interval(ge=20, le=1000), "The lowest pitch."] = 75.0
    ceiling_hz: Annotated[float, Interval(ge=50, le=2000), "The highest pitch."] = _CEILING_HZ
    voicing_threshold: Annotated[
        float, Interval(gt=0, lt=1), "The autocorrelation that makes a loud frame voiced."
    ] = _VOICING_THRESHOLD
    hop_ms: HopMs = 10.0
    rate = _RATE

    def __post_init__(self) -> None:
        if self.floor_hz >= self.ceiling_hz:
            raise PhonekitError("The pitch's floor_hz must be below its ceiling_hz.")

    @property
    def context_ms(self) -> float:
        return 1000 * (_LOUDNESS_SECONDS + 0.5)  # paths that start apart merge in less than 0.5 s

    def grid(self, audio: Recording) -> Grid:
        hop, window = self._framing
        return Grid(audio.at(_RATE).length // hop + 1, hop / _RATE, window / _RATE, 0.0)

    def compute(self, chunk: Audio) -> Frames:
        grid, (hop, window) = self.grid(chunk), self._framing
        padded = np.pad(chunk.samples, (window // 2, window // 2 + 1), mode="edge")
        windows = sliding_window_view(padded, window)[::hop]
        windows = windows - windows.mean(axis=1, keepdims=True)
        third = window // 3
        peaks = np.abs(windows[:, third:-third]).max(axis=1)
        reach = round(_LOUDNESS_SECONDS / grid.hop)
        loudest = sliding_window_view(np.pad(peaks, reach), 2 * reach + 1).max(axis=1)
        loudness = peaks / np.maximum(loudest, _TINY)
        quietness = 2 - loudness * (1 + self.voicing_threshold) / _SILENCE_THRESHOLD
        unvoiced = self.voicing_threshold + np.maximum(quietness, 0)
        # No peak can win where having no pitch is this strong, so such frames are left out, but
        # for the first of each run.
        quiet = unvoiced > 1 + 2 * _VOICING_CHANGE_COST * 0.01 / grid.hop
        kept = ~(quiet & np.append(False, quiet[:-1]))
        candidates = pitch_candidates(
            windows[kept], _RATE, floor_hz=self.floor_hz, ceiling_hz=self.ceiling_hz
        )
        track = np.zeros(grid.count)
        track[kept] = pitch_track(*candidates, unvoiced[kept], hop=grid.hop)
        return Frames(track[:, None], grid)

    @property
    def _framing(self) -> tuple[int, int]:
        """The hop and the window, in samples."""
        half_window = round(_RATE * _PERIODS / self.floor_hz / 2)
        return round(_RATE * self.hop_ms / 1000), 2 * half_window + 1


@lru_cache(maxsize=8)
def _lag_transform(
    length: int, rate: int, floor_hz: float, ceiling_hz: float
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the taper, the lags in samples, and the matrix from a power spectrum to those lags.

    The matrix also divides by the taper's own autocorrelation, which undoes the decay that the
    taper gives to longer lags.
    """
    taper = np.hanning(length + 2)[1:-1].astype(np.float32)
    shortest, longest = int(_FINER * rate / ceiling_hz), math.ceil(_FINER * rate / floor_hz)
    lags = np.arange(shortest - 1, longest + 2) / _FINER
    size = 1 << (length + longest // _FINER).bit_length()
    cosines = np.cos(2 * np.pi * np.fft.rfftfreq(size)[:, None] * lags)
    powers = np.abs(np.fft.rfft(taper, size)) ** 2
    powers[0] /= 2  # the other bins stand for two each
    return taper, lags, (cosines * powers.sum() / (powers @ cosines)).astype(np.float32)
