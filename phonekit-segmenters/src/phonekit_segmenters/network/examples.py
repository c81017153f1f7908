"""Labelled speech as the network learns from it, and random crops of that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from phonekit import BoolArray, Chain, FloatArray, Frames, Utterance
from phonekit_segmenters.boundaries.spectrogram import FRAME_RATE, spectrogram, speech_level
from phonekit_segmenters.metrics.matching import nearest_errors
from phonekit_segmenters.network.inputs import sampled, step_times

_PIECE_SECONDS = 15.0
_CROP_FRAMES = 256
_TARGET_DEVIATION = 1.5  # frames: about how well two labellers agree


@dataclass(frozen=True)
class Example:
    power: Frames
    """The spectrogram, relative to the speech level."""
    extra: Frames | None
    boundaries: FloatArray


class Batch(NamedTuple):
    power: FloatArray
    """(crops, frames, bands)"""
    extra: FloatArray | None
    """(crops, steps, dimensions)"""
    targets: FloatArray
    """(crops, frames): 1 at a boundary, falling off as a Gaussian."""
    real: BoolArray
    """(crops, frames): false past the end of a short recording."""


def pieces(utterance: Utterance) -> list[Utterance]:
    """Equal parts of at most 15 s, so that some of even a single recording can be held out."""
    duration = utterance.audio.duration
    if duration <= _PIECE_SECONDS:
        return [utterance]
    edges = np.linspace(0, duration, math.ceil(duration / _PIECE_SECONDS) + 1).tolist()
    return list(map(utterance.excerpt, edges[:-1], edges[1:]))


def example(features: Chain | None, utterance: Utterance) -> Example:
    power = spectrogram(utterance.audio)
    extra = None if features is None else features(utterance.audio)
    relative = Frames(power.values / speech_level(power.values), power.grid)
    return Example(relative, extra, utterance.tier.boundaries)


class Crops:
    """Draws stretches around boundaries, each at a tempo of its own up to `tempo` times off."""

    def __init__(self, examples: Sequence[Example], *, tempo: float, rng: Generator) -> None:
        self._anchors = [(each, time) for each in examples for time in each.boundaries.tolist()]
        self._spread, self._rng = math.log(tempo), rng

    def batch(self, size: int) -> Batch:
        power, extra, targets, real = zip(*(self._crop() for _ in range(size)), strict=True)
        stacked = None if extra[0] is None else np.stack(extra)
        return Batch(np.stack(power), stacked, np.stack(targets), np.stack(real))

    def _crop(self) -> tuple[FloatArray, FloatArray | None, FloatArray, BoolArray]:
        source, anchor = self._anchors[self._rng.integers(len(self._anchors))]
        hop = math.exp(self._rng.uniform(-self._spread, self._spread)) / FRAME_RATE
        first, last = source.power.times[[0, -1]]
        span = hop * _CROP_FRAMES
        start = max(min(anchor - self._rng.uniform(0, span), last - span), first)
        times = start + hop * np.arange(_CROP_FRAMES)
        distances = nearest_errors(times, source.boundaries) / (hop * _TARGET_DEVIATION)
        return (
            sampled(source.power, times),
            None if source.extra is None else sampled(source.extra, step_times(times)),
            np.exp(-0.5 * distances**2).astype(np.float32),
            times <= last,
        )
