"""Metric counts by utterance, and the scores and intervals that follow from them."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from phonekit.data import FloatArray
from phonekit.kinds import Counts, Metric

SAMPLES = 1000
MIN_SPEAKERS = 10
"""With fewer test speakers than this, resampling them says little; utterances are resampled."""
_MAX_UNITS = 2000  # more are dealt into so many piles, which is as valid and bounds the work

Sums = list[defaultdict[Hashable, float]]
Samples = dict[str, FloatArray]


class Tally:
    """Each metric's counts for each utterance."""

    def __init__(self) -> None:
        self.counts: dict[str, Sums] = {}
        self.speakers: dict[str, str | None] = {}

    def add(self, utterance: str, speaker: str | None, counts: Sequence[Counts]) -> None:
        self.speakers[utterance] = speaker
        sums = self.counts.get(utterance)
        self.counts[utterance] = _summed([counts] if sums is None else [sums, counts])

    def update(self, other: "Tally") -> None:
        for utterance, counts in other.counts.items():
            self.add(utterance, other.speakers[utterance], counts)

    def only(self, keep: Callable[[str, str | None], bool]) -> "Tally":
        """Return the tally of the utterances for whose id and speaker `keep` is true."""
        part = Tally()
        part.speakers = {name: who for name, who in self.speakers.items() if keep(name, who)}
        part.counts = {name: self.counts[name] for name in part.speakers}
        return part

    @property
    def unit(self) -> str:
        """What the bootstrap resamples. One speaker's utterances are not independent."""
        speakers = set(self.speakers.values())
        return "speaker" if len(speakers) >= MIN_SPEAKERS and None not in speakers else "utterance"

    def total(self) -> Sums:
        """Return each metric's counts, summed over all utterances."""
        return _summed(self.counts.values())

    def by_speaker(self) -> dict[str, Sums]:
        grouped = defaultdict(list)
        for utterance, speaker in self.speakers.items():
            if speaker is not None:
                grouped[speaker].append(self.counts[utterance])
        return {speaker: _summed(grouped[speaker]) for speaker in sorted(grouped)}

    def bootstrap(self, metrics: Sequence[Metric]) -> Samples:
        """Return each value on each resample. Tallies of the same utterances resample alike."""
        sums = self.by_speaker() if self.unit == "speaker" else self.counts
        units = [sums[name] for name in sorted(sums)]
        if len(units) < 2:
            return {}
        piles = min(len(units), _MAX_UNITS)
        weights = np.random.default_rng(0).multinomial(piles, [1 / piles] * piles, size=SAMPLES)
        samples: Samples = {}
        for index, (metric, total) in enumerate(zip(metrics, self.total(), strict=True)):
            keys = {key: column for column, key in enumerate(total)}
            if not (whole := values([metric], [total])):
                continue
            table = np.zeros((piles, len(keys)))
            for row, unit in enumerate(units):
                table[row % piles, [keys[key] for key in unit[index]]] += list(unit[index].values())
            with metric.blamed():
                drawn = [
                    metric.values(defaultdict(float, zip(keys, counts, strict=True)))
                    for counts in (weights @ table).tolist()
                ]
            for name, value in whole.items():
                samples[name] = _unbiased(np.array([each.get(name, 0.0) for each in drawn]), value)
        return samples


def _unbiased(samples: FloatArray, value: float) -> FloatArray:
    """Centre the samples on the value if they miss it by over a quarter of their deviation.

    A mean over labels does, since a resample lacks some rare ones. A share stays within 0 to 1.
    """
    if abs(bias := np.median(samples) - value) <= samples.std() / 4:
        return samples
    bounds = 0 if samples.min() >= 0 else None, 1 if samples.max() <= 1 else None
    return np.asarray(np.clip(samples - bias, *bounds))


def values(metrics: Sequence[Metric], sums: Sums) -> dict[str, float]:
    """Return all metrics' scores of summed counts, by name."""
    found: dict[str, float] = {}
    for metric, counts in zip(metrics, sums, strict=True):
        with metric.blamed():
            own = {name: float(value) for name, value in metric.values(counts.copy()).items()}
        if not all(map(math.isfinite, own.values())):
            raise metric.fault("returned NaN or infinity")
        if twice := own.keys() & found.keys():
            raise metric.fault(f"gives '{min(twice)}', as an earlier metric of the recipe does")
        found |= own
    return found


def details(metrics: Sequence[Metric], sums: Sums) -> dict[str, Any]:
    """Return the metrics' tables. Those of one name, such as scores by label, are merged."""
    found: dict[str, Any] = {}
    for metric, counts in zip(metrics, sums, strict=True):
        with metric.blamed():
            for name, table in metric.details(counts.copy()).items():
                both = name in ("per_label", "tolerance_ms") and name in found
                found[name] = found[name] | table if both else found.get(name, table)
    return found


def interval(samples: FloatArray) -> tuple[float, float]:
    """Return the range of the central 95% of the samples.

    >>> interval(np.arange(41.0))
    (1.0, 39.0)
    """
    low, high = np.quantile(samples, [0.025, 0.975])
    return float(low), float(high)


def _summed(rows: Iterable[Sequence[Counts]]) -> Sums:
    sums: Sums = []
    for row in rows:
        sums = sums or [defaultdict(float) for _ in row]
        for total, counts in zip(sums, row, strict=True):
            for key, count in counts.items():
                total[key] += count
    return sums
