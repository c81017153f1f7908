"""A stretch of a recording as it is drawn: waveform, spectrogram, tiers and marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phonekit import BLOCK_SECONDS, BoolArray, Flag, FloatArray, Recording, Tier, to_samples

MARKS = ("hits", "misses", "insertions")
LONGEST_SECONDS = 8.0
"""The most that a page shows of one recording at a time."""
UNSURE = 0.5
"""The confidence below which a label or a boundary is marked."""
_RATES = (8000, 16000)  # browsers play nothing slower
_COLUMN_SECONDS, _MOST_COLUMNS = 0.0015, 4000
_WINDOW_SECONDS = 0.008  # wide-band: formants and bursts show, and harmonics do not
_WIDEST_RANGE_DB, _NARROWEST_RANGE_DB = 55.0, 30.0
_BACKGROUND_PERCENT = 20  # of a noisy spectrogram is left white


@dataclass(frozen=True, eq=False)
class Lane:
    """The intervals of a tier that reach into a view, with their whole times.

    Each array has a value for each interval.
    """

    name: str
    starts: FloatArray
    ends: FloatArray
    labels: list[str]
    points: bool
    wrong: BoolArray
    scores: FloatArray
    """The confidence of its label, or NaN."""
    onsets: FloatArray
    """The confidence of the boundary at which it starts, or NaN."""
    classes: tuple[str, ...] = ()
    """If any, the labels are these few, and are shown as colours."""


@dataclass(frozen=True, eq=False)
class View:
    """What lies between `start` and `end` seconds of a recording."""

    start: float
    end: float
    audio: Recording
    """What is in view, at 8 to 16 kHz."""
    envelope: FloatArray
    """(2, columns): each column's lowest and highest sample, from -1 to 1."""
    spectrogram: FloatArray
    """(frequencies, columns) from 0 Hz to half of `audio.rate`, from 0 (quiet) to 1."""
    lanes: list[Lane]
    marks: dict[str, FloatArray]
    flags: Sequence[Flag] = ()

    @property
    def audible(self) -> bool:
        """Whether there is sound. There is none where labels were scored without their audio."""
        return bool(self.envelope.any())

    @property
    def rated(self) -> bool:
        """Whether any label or boundary has a confidence."""
        return any(np.isfinite([lane.scores, lane.onsets]).any() for lane in self.lanes)

    @property
    def boundaries(self) -> FloatArray:
        """The times to rule over the signal: the finest tier's, unless there are marks."""
        lanes = [lane for lane in self.lanes if not lane.classes]
        if self.marks or not lanes:
            return np.empty(0)
        finest = max(reversed(lanes), key=lambda lane: len(lane.labels))
        edges = np.union1d(finest.starts, finest.ends)
        return edges[(edges > self.start) & (edges < self.end)]


def view_of(
    audio: Recording,
    tiers: Sequence[Tier],
    start: float,
    end: float,
    *,
    marks: Mapping[str, FloatArray] | None = None,
    wrong: BoolArray | None = None,
    flags: Sequence[Flag] = (),
) -> View:
    """Return the view from `start` to `end` seconds.

    `marks` has the times of hits, misses and insertions, and `wrong` says which intervals of the
    last tier have a wrong label.
    """
    shown = audio.excerpt(start, end).at(int(np.clip(audio.rate, *_RATES)))
    lanes = [_lane(tier, start, end, None) for tier in tiers[:-1]]
    lanes += [_lane(tier, start, end, wrong) for tier in tiers[-1:]]
    times = {name: np.asarray(marks[name]) for name in MARKS if marks and name in marks}
    inside = {name: each[(each >= start) & (each <= end)] for name, each in times.items()}
    flags = [flag for flag in flags if flag.end >= start and flag.start <= end]
    return View(start, end, shown, *_columns(shown), lanes, inside, flags)


def wrong_labels(reference: Tier, predicted: Tier) -> BoolArray:
    """Return, for each prediction, whether the reference has another label at its middle.

    None is wrong if both have the same labels in the same order, as after an alignment: then
    only the times differ.
    """
    pauses = {"", *reference.silence, *predicted.silence}
    wanted, found = ([x for x in tier.labels if x not in pauses] for tier in (reference, predicted))
    if not len(reference) or not any(predicted.labels) or wanted == found:
        return np.zeros(len(predicted), dtype=bool)
    middles = (predicted.starts + predicted.ends) / 2
    under = np.maximum(np.searchsorted(reference.starts, middles, side="right") - 1, 0)
    covered = (reference.starts[under] <= middles) & (middles <= reference.ends[under])
    differs = np.array(predicted.labels, dtype=str) != np.array(reference.labels)[under]
    silent = np.isin(predicted.labels, list(pauses))
    return np.asarray(covered & differs & ~(silent & reference.silent[under]))


def _lane(tier: Tier, start: float, end: float, wrong: BoolArray | None) -> Lane:
    kept = np.flatnonzero((tier.ends > start) & (tier.starts < end))
    starts = tier.starts[kept]
    onsets = np.full(len(kept), np.nan)
    if tier.confidences is not None and len(tier.confidences):
        onsets = np.interp(starts, tier.boundaries, tier.confidences, left=np.nan)
    return Lane(
        tier.name,
        starts,
        tier.ends[kept],
        [tier.labels[index] for index in kept],
        tier.points,
        np.zeros(len(kept), dtype=bool) if wrong is None else wrong[kept],
        np.full(len(kept), np.nan) if tier.scores is None else tier.scores[kept],
        onsets,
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
    background = np.percentile(decibels, _BACKGROUND_PERCENT)
    range_db = np.clip(-background, _NARROWEST_RANGE_DB, _WIDEST_RANGE_DB)
    return envelope / (np.abs(envelope).max() or 1), np.maximum(1 + decibels / range_db, 0)
