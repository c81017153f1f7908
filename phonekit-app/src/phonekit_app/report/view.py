"""A stretch of a recording as it is drawn: waveform, spectrogram, tiers and marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phonekit import BLOCK_SECONDS, BoolArray, FloatArray, Recording, Tier, to_samples

MARKS = ("hits", "misses", "insertions")
_HIGHEST_RATE = 16000
_COLUMN_SECONDS, _MOST_COLUMNS = 0.0015, 3000
_WINDOW_SECONDS = 0.008  # wide-band: formants and bursts show, and harmonics do not
_RANGE_DB = 55.0


@dataclass(frozen=True, eq=False)
class Lane:
    """The part of a tier that is in view."""

    name: str
    starts: FloatArray
    ends: FloatArray
    labels: list[str]
    wrong: BoolArray
    points: bool


@dataclass(frozen=True, eq=False)
class View:
    """What lies between `start` and `end` seconds of a recording."""

    start: float
    end: float
    audio: Recording
    """What is in view, at no more than 16 kHz."""
    envelope: FloatArray
    """(2, columns): each column's lowest and highest sample, from -1 to 1."""
    spectrogram: FloatArray
    """(frequencies, columns) from 0 Hz to half of `audio.rate`, from 0 (quiet) to 1."""
    lanes: list[Lane]
    marks: dict[str, FloatArray]

    @property
    def audible(self) -> bool:
        """Whether there is sound. There is none where labels were scored without their audio."""
        return bool(self.envelope.any())


def view_of(
    audio: Recording,
    tiers: Sequence[Tier],
    start: float,
    end: float,
    *,
    marks: Mapping[str, FloatArray] | None = None,
    wrong: BoolArray | None = None,
) -> View:
    """Return the view from `start` to `end` seconds.

    `marks` has the times of hits, misses and insertions, and `wrong` says which intervals of the
    last tier have a wrong label.
    """
    shown = audio.excerpt(start, end).at(min(audio.rate, _HIGHEST_RATE))
    lanes = [_lane(tier, start, end, None) for tier in tiers[:-1]]
    lanes += [_lane(tier, start, end, wrong) for tier in tiers[-1:]]
    times = {name: np.asarray(marks[name]) for name in MARKS if marks and name in marks}
    inside = {name: each[(each >= start) & (each <= end)] for name, each in times.items()}
    return View(start, end, shown, *_columns(shown), lanes, inside)


def wrong_labels(reference: Tier, predicted: Tier) -> BoolArray:
    """Return, for each prediction, whether the reference has another label at its middle."""
    if not len(reference) or not any(predicted.labels):
        return np.zeros(len(predicted), dtype=bool)
    middles = (predicted.starts + predicted.ends) / 2
    under = np.maximum(np.searchsorted(reference.starts, middles, side="right") - 1, 0)
    covered = (reference.starts[under] <= middles) & (middles <= reference.ends[under])
    differs = np.array(predicted.labels, dtype=str) != np.array(reference.labels)[under]
    silent = predicted.silent | np.isin(predicted.labels, ["", *reference.silence])
    return np.asarray(covered & differs & ~(silent & reference.silent[under]))


def _lane(tier: Tier, start: float, end: float, wrong: BoolArray | None) -> Lane:
    kept = np.flatnonzero((tier.ends > start) & (tier.starts < end))
    return Lane(
        tier.name,
        np.maximum(tier.starts[kept], start),
        np.minimum(tier.ends[kept], end),
        [tier.labels[index] for index in kept],
        np.zeros(len(kept), dtype=bool) if wrong is None else wrong[kept],
        tier.points,
    )


def _columns(audio: Recording) -> tuple[FloatArray, FloatArray]:
    """Return the envelope and the spectrogram of a `View`, reading a block at a time."""
    count = int(np.clip(audio.duration / _COLUMN_SECONDS, 1, _MOST_COLUMNS))
    edges = np.linspace(0, audio.length, count + 1).astype(np.intp)
    step = max(int(count * BLOCK_SECONDS / max(audio.duration, BLOCK_SECONDS)), 1)
    taper = np.hanning(max(to_samples(_WINDOW_SECONDS, audio.rate), 4))
    envelopes, powers = [], []
    for first in range(0, count, step):
        block = edges[first : first + step + 1]
        samples = audio.read(int(block[0]), int(block[-1])) if audio.length else np.zeros(1)
        starts, centres = block[:-1] - block[0], (block[:-1] + block[1:]) // 2 - block[0]
        envelopes.append(np.array([f.reduceat(samples, starts) for f in (np.minimum, np.maximum)]))
        # The difference lifts the high formants, and removes a DC offset.
        lifted = np.pad(np.diff(samples), (len(taper) // 2, len(taper)))
        windows = lifted[centres[:, None] + np.arange(len(taper))] * taper
        powers.append(np.abs(np.fft.rfft(windows, 2 * len(taper))).T ** 2)
    envelope, power = np.hstack(envelopes), np.hstack(powers)
    decibels = 10 * np.log10(np.maximum(power / (power.max() or 1), 1e-30))
    return envelope / (np.abs(envelope).max() or 1), np.maximum(1 + decibels / _RANGE_DB, 0)
