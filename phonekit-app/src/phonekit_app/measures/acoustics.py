"""Pitch, intensity and formants at points of intervals, and any feature's mean over them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phonekit import (
    BLOCK_SECONDS,
    BoolArray,
    FloatArray,
    Framewise,
    FrontEnd,
    PhonekitError,
    Recording,
    to_samples,
)
from phonekit_app.formats.audio import AudioFile
from phonekit_app.measures.speaker_tiers import SpeakerTier
from phonekit_features import Formants, Intensity, Pitch

_RATE = 16000  # features are compared at one rate, and formants need no more
_IN_MEMORY_SECONDS = 120.0  # a shorter recording is decoded once for all features
_SAMPLED_VOWELS = 24  # of a speaker, to choose the formant ceiling on
_SAMPLED_POINTS = np.array([0.2, 0.35, 0.5, 0.65, 0.8])
_SHORTEST_SAMPLED = 0.06  # in seconds: the tracks of a shorter vowel are mostly its neighbours'


@dataclass(frozen=True)
class Meter:
    """What is measured, and where.

    Args:
        pitch: The pitch tracker.
        formants: The formant tracker, with one speaker's settings.
        intensity: The intensity meter.
        others: Features whose mean and deviation over each interval are wanted, by name.
        percents: Where the first three are measured besides the middle, from 0 to 100.
    """

    pitch: Pitch
    formants: Formants
    intensity: Intensity
    others: Mapping[str, FrontEnd]
    percents: tuple[float, ...]

    def with_formants(self, formants: Formants) -> Self:
        """Return a copy with one speaker's formant settings."""
        others = {**self.others, "formants": formants} if "formants" in self.others else self.others
        return replace(self, formants=formants, others=others)

    def columns(
        self, audio: Recording, starts: FloatArray, ends: FloatArray, resonant: BoolArray
    ) -> dict[str, FloatArray]:
        """Return each measure of some intervals, with NaN where there is nothing to measure.

        Args:
            audio: The recording.
            starts: (intervals,), in seconds.
            ends: Likewise.
            resonant: Which intervals have formants even where they have no pitch, as a whispered
                or creaky vowel has.
        """
        audio = audio.loaded() if audio.duration < _IN_MEMORY_SECONDS else audio
        shares = np.array([50, *self.percents])[:, None] / 100
        times = starts + shares * (ends - starts)
        f0 = _pitch_at(self.pitch, audio, times)
        intensity = _frames_at(self.intensity, audio, times, times <= audio.duration, 1)[..., 0]
        wanted = (resonant | (f0 > 0)) & (intensity > 0)
        narrow = audio.at(_formant_rate(audio.rate, self.formants))
        formants = np.moveaxis(_frames_at(self.formants, narrow, times, wanted, 3), 2, 0)
        measures = dict(
            zip(("f0", "intensity", "f1", "f2", "f3"), (f0, intensity, *formants), strict=True)
        )
        suffixes = ["", *(f"_{percent:g}" for percent in self.percents)]
        columns = {
            name + suffix: np.where(values[point] > 0, values[point].round(1), np.nan)
            for point, suffix in enumerate(suffixes)
            for name, values in measures.items()
        }
        for name, feature in self.others.items():
            columns |= _summaries(name, feature, audio.at(_RATE), starts, ends)
        return columns


def suited_formants(
    formants: Formants, fixed: Mapping[str, Any], speech: Sequence[SpeakerTier]
) -> Formants:
    """Return `formants` with settings chosen on a sample of one speaker's vowels.

    The `fixed` settings are the user's, and stay.
    """
    any_vowel = any(each.vowels.any() for each in speech)
    tokens = [
        (each, interval)
        for each in speech
        for interval, wanted in zip(
            each.tier, each.vowels if any_vowel else each.spoken, strict=True
        )
        if wanted and interval.end - interval.start >= _SHORTEST_SAMPLED
    ]
    sample = tokens[:: len(tokens) // _SAMPLED_VOWELS or 1][:_SAMPLED_VOWELS]
    windows: dict[int, list[FloatArray]] = {}
    for each, group in groupby(sample, lambda token: token[0]):
        times = [start + (end - start) * _SAMPLED_POINTS for _, (start, end, _) in group]
        with suppress(PhonekitError):  # the file is reported when it is measured
            audio = AudioFile(each.audio, each.channel)
            rate = _formant_rate(audio.rate, formants)
            parts = list(_windows(audio.at(rate), np.ravel(times), formants.window_ms))
            vowels = np.concatenate(parts).reshape(len(times), len(_SAMPLED_POINTS), -1)
            windows.setdefault(rate, []).extend(vowels)
    if not windows:
        return formants
    rate = max(windows, key=lambda rate: len(windows[rate]))
    return replace(formants.suited_to(np.array(windows[rate]), rate), **fixed)


def _formant_rate(rate: int, formants: Formants) -> int:
    return min(rate, _RATE) if 2 * formants.ceiling_hz <= _RATE else rate


def _pitch_at(pitch: Pitch, audio: Recording, times: FloatArray) -> FloatArray:
    """Return the pitch between the two frames around each time, or 0 if the nearer has none."""
    stream = pitch.stream(audio)
    track = np.concatenate([block.values[:, 0] for block in stream.blocks()])
    voiced = np.interp(times, stream.times, track > 0)
    between = np.interp(times, stream.times, track) / np.maximum(voiced, 0.5)
    return np.where((voiced >= 0.5) & (times <= audio.duration), between, 0)


def _frames_at(
    feature: Framewise, audio: Recording, times: FloatArray, wanted: BoolArray, dimensions: int
) -> FloatArray:
    """Return the frame centred on each wanted time, and 0 for the rest: (*times, dimensions)."""
    distinct, index = np.unique(times[wanted], return_inverse=True)
    frames = [feature.measure(x, audio.rate) for x in _windows(audio, distinct, feature.window_ms)]
    values = np.zeros((*times.shape, dimensions))
    values[wanted] = np.concatenate([np.empty((0, dimensions)), *frames])[index]
    return values


def _windows(audio: Recording, times: FloatArray, window_ms: float) -> Iterator[FloatArray]:
    """Yield the samples around ascending times, a block of audio at once: (times, samples)."""
    length = to_samples(window_ms / 1000, audio.rate)
    firsts = np.round(np.clip(times, 0, audio.duration) * audio.rate).astype(int) - length // 2
    for group in np.split(firsts, np.flatnonzero(np.diff(times // BLOCK_SECONDS)) + 1):
        if len(group):
            start, stop = int(group.min()), int(group.max()) + length
            samples = audio.chunk(start, stop).samples
            padded = np.pad(samples, (max(-start, 0), max(stop - audio.length, 0)))
            yield sliding_window_view(padded, length)[group - start]


def _summaries(
    name: str, feature: FrontEnd, audio: Recording, starts: FloatArray, ends: FloatArray
) -> dict[str, FloatArray]:
    """Return the mean and deviation of each of a feature's dimensions over each interval."""
    stream, means, deviations = feature.stream(audio), [], []
    for first, count in zip(*stream.grid.ranges(starts, ends), strict=True):
        values = stream.read(first, first + count).astype(float)
        known = (values != 0) | (not isinstance(feature, Pitch | Formants | Intensity))
        with np.errstate(invalid="ignore"):
            means.append(values.sum(axis=0) / known.sum(axis=0))
            squares = np.square(values - means[-1]).sum(axis=0, where=known)
            deviations.append(np.sqrt(squares / np.maximum(known.sum(axis=0) - 1, 0)))
    count = len(means[0])
    prefixes = [name] if count == 1 else [f"{name}_{number + 1}" for number in range(count)]
    return {
        f"{prefix}_{statistic}": np.array([float(f"{row[index]:.6g}") for row in rows])
        for index, prefix in enumerate(prefixes)
        for statistic, rows in (("mean", means), ("sd", deviations))
    }
