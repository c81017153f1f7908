"""Labelled speech as the network learns from it, and random crops of that."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from phonekit import BoolArray, Chain, FloatArray, IntArray, Utterance
from phonekit_segmenters.boundaries.filters import moving_max
from phonekit_segmenters.boundaries.spectrogram import spectrogram
from phonekit_segmenters.metrics.matching import nearest_errors
from phonekit_segmenters.network.inputs import STRIDE, interpolated, sampled, step_times
from phonekit_segmenters.network.phone_set import NON_SPEECH, PARTS, VOWELS, states_of
from phonekit_segmenters.phonetics import RELEASE_ONLY, UNRELEASED

UNLABELLED = -100
"""The state of a frame whose phone is not known: torch's `ignore_index`."""

CROP_FRAMES = 512
_TARGET_DEVIATION = 1.5  # frames: about how well two labellers agree
# The shares of the crops that are non-speech, have it behind or between speech, or hold a phone.
_NON_SPEECH_ONLY, _BACKGROUND, _INTERRUPTED, _HELD = 0.09, 0.1, 0.2, 0.12
_FADED = 0.2  # the share whose phrases fade out, and in: read speech does so less than talk
_MURMURED = 0.25  # of those, the share where all beyond one pause is soft instead
_SLOW, _SLOW_PACE = 0.1, 0.65  # the share that is as slow as words said alone
_HOLDABLE = [states_of(phone)[1][0] for phone in (*VOWELS, "m", "n")]
_LEAST_HELD_FRAMES = 5  # of a phone's middle part


@dataclass(frozen=True)
class Example:
    """A training recording's spectrogram and targets. Positions are counted in its frames."""

    power: FloatArray
    """(frames, bands), with 1 as the loudest frame's mean."""
    extra: FloatArray | None
    """(steps, dimensions)"""
    states: IntArray
    """(frames,)"""
    boundaries: FloatArray
    whole_boundaries: FloatArray
    """Without those between a plosive's closure and its release."""


class Batch(NamedTuple):
    power: FloatArray
    """(crops, frames, bands)"""
    extra: FloatArray | None
    """(crops, steps, dimensions)"""
    states: IntArray
    """(crops, steps)"""
    curves: FloatArray
    """(crops, steps, 2 * STRIDE): 1 at a boundary, falling off as a Gaussian; split, then whole."""

    def cut(self, parts: int) -> "Batch":
        """Return the batch with each crop cut into so many shorter ones."""
        return Batch._make(
            None if each is None else each.reshape(len(each) * parts, -1, *each.shape[2:])
            for each in self
        )


def example(features: Chain | None, ipa: Mapping[str, str], utterance: Utterance) -> Example:
    """Return a recording's inputs and targets.

    Args:
        features: Further ones to read beside the spectrogram.
        ipa: The phone that each label stands for, or "". Others teach only their boundaries.
        utterance: With a timed reference.
    """
    power, tier = spectrogram(utterance.audio), utterance.tier
    grid = power.grid.part(0, power.grid.count + -power.grid.count % STRIDE)  # whole steps
    times = grid.times
    phones = [ipa.get(label, "?") for label in tier.labels]
    table = [[part[0] if part else UNLABELLED for part in states_of(each)] for each in phones]
    intervals = np.maximum(np.searchsorted(tier.starts, times, side="right") - 1, 0)
    progress = (times - tier.starts[intervals]) / (tier.ends - tier.starts)[intervals]
    states = np.array(table)[intervals, np.clip(PARTS * progress, 0, PARTS - 1).astype(np.intp)]
    states[(progress < 0) | (progress > 1)] = UNLABELLED
    releases = [
        start
        for start, before, after in zip(tier.starts[1:], phones, phones[1:], strict=False)
        if UNRELEASED in before and RELEASE_ONLY in after and before[0] == after[0]
    ]
    return Example(
        sampled(power, times) / power.values.mean(axis=1).max(),
        None if features is None else sampled(features(utterance.audio), step_times(times)),
        states.astype(np.int16),
        (tier.boundaries - grid.origin) / grid.hop,
        (np.setdiff1d(tier.boundaries, releases) - grid.origin) / grid.hop,
    )


class Crops:
    """Draws stretches from the examples laid end to end.

    Args:
        examples: Those without a boundary that are all non-speech are also mixed into the others.
        tempo: Each crop is up to this many times faster or slower.
        augment: Whether to add non-speech, slow speech down, fade it out and hold its vowels.
        rng: For every choice.
    """

    def __init__(
        self, examples: Sequence[Example], *, tempo: float, augment: bool, rng: Generator
    ) -> None:
        self._spread, self._augment, self._rng = math.log(tempo), augment, rng
        lengths = [len(each.power) for each in examples]
        placed = list(zip(examples, np.cumsum([0, *lengths]), strict=False))
        self._power = np.concatenate([each.power for each in examples])
        extras = [each.extra for each in examples if each.extra is not None]
        self._extra = np.concatenate(extras) if extras else None
        self._states = np.concatenate([each.states for each in examples])
        self._boundaries = np.concatenate([each.boundaries + first for each, first in placed])
        self._whole = np.concatenate([each.whole_boundaries + first for each, first in placed])
        speechless = [bool((each.states == NON_SPEECH).all()) for each in examples]
        self._non_speech = np.flatnonzero(np.repeat(speechless, lengths))
        firsts = np.flatnonzero(np.diff(self._states, prepend=UNLABELLED))
        counts = np.diff(firsts, append=len(self._states))
        holdable = np.isin(self._states[firsts], _HOLDABLE) & (counts >= _LEAST_HELD_FRAMES)
        self._middles = np.column_stack([firsts, counts])[holdable]

    def batch(self, size: int) -> Batch:
        """Return `size` crops."""
        paces = np.exp(self._rng.uniform(-self._spread, self._spread, size))
        if self._augment:
            paces[self._rng.random(size) < _SLOW] *= _SLOW_PACE
        positions = np.stack([self._positions(pace) for pace in paces])
        steps = step_times(positions)
        curves = []
        for boundaries in (self._boundaries, self._whole):
            errors = nearest_errors(positions.ravel() % len(self._power), boundaries)
            distances = errors.reshape(size, -1) / (paces[:, None] * _TARGET_DEVIATION)
            curves.append(np.exp(-0.5 * np.minimum(distances**2, 50)).reshape(size, -1, STRIDE))
        power = interpolated(self._power, positions)
        states = self._states.take(steps.round().astype(np.intp), mode="wrap").astype(np.intp)
        if self._augment:
            for crop, pauses in zip(power, states.repeat(STRIDE, 1) == NON_SPEECH, strict=True):
                self._fade(crop, pauses)
                self._fade(crop[::-1], pauses[::-1])
                self._add_non_speech(crop, pauses)
        extra = None if self._extra is None else interpolated(self._extra, (steps - 0.5) / STRIDE)
        return Batch(power, extra, states, np.concatenate(curves, axis=2, dtype=np.float32))

    def _positions(self, pace: float) -> FloatArray:
        """Return where each frame of a crop is read from."""
        rng, draw = self._rng, self._rng.random()
        offsets = np.arange(CROP_FRAMES) - rng.uniform(0, CROP_FRAMES)
        if draw < _NON_SPEECH_ONLY and len(self._non_speech):
            return np.asarray(rng.choice(self._non_speech) + pace * offsets)
        if draw > 1 - _HELD and self._augment and len(self._middles):
            # To and fro within the middle of a vowel, which keeps its pitch pulses and noise.
            first, count = rng.choice(self._middles)
            half = math.exp(rng.uniform(math.log(15), math.log(CROP_FRAMES / 2)))
            held, reach = offsets.clip(-half, half), (count - 1) / 2
            swing = rng.uniform(1, reach)
            sway = swing * np.sin((held + half) * rng.uniform(0.1, 1.5) / swing)
            return np.asarray(first + reach + sway + pace * (offsets - held))
        return np.asarray(rng.choice(self._boundaries) + pace * offsets)

    def _fade(self, power: FloatArray, pauses: BoolArray) -> None:
        """Sometimes let speech sink toward the background: before each pause, or after one."""
        rng, ends = self._rng, np.flatnonzero(pauses[1:] & ~pauses[:-1])
        if rng.random() > _FADED or not len(ends):
            return
        frames = np.arange(CROP_FRAMES)
        ahead = np.append(ends, np.inf)[np.searchsorted(ends, frames)] - frames
        depth = np.where(pauses, 1, np.maximum(1 - ahead / rng.uniform(15, 80), 0))
        if rng.random() < _MURMURED:
            depth = np.where(frames > rng.choice(ends), 1, 0)
        floor = np.minimum(power, 2 * np.median(power[pauses], axis=0))
        power[:] = floor + (power - floor) * 10 ** (-rng.uniform(0.5, 2.2) * depth[:, None])

    def _add_non_speech(self, power: FloatArray, pauses: BoolArray) -> None:
        """Sometimes add non-speech to a crop: softly throughout, or loudly in its pauses."""
        rng, draw = self._rng, self._rng.random()
        if draw > _BACKGROUND + _INTERRUPTED or not len(self._non_speech):
            return
        rows = rng.integers(len(self._non_speech)) + np.arange(CROP_FRAMES)
        added = self._power[self._non_speech.take(rows, mode="wrap")]
        added *= power.mean(axis=1).max() / added.mean(axis=1).max()
        if draw < _BACKGROUND:
            power += added * 10 ** rng.uniform(-3, -1)
        else:
            clear = ~moving_max(~pauses, reach=int(rng.integers(20, 60)))
            power[clear] += added[clear] * 10 ** rng.uniform(-2.5, 0.5)
