"""Putting a tier in order, and holding it against its recording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from phonekit import IntArray, PhonekitError, Tier
from phonekit_app.formats.tier_names import holds

Repairs = Counter[str]
"""How often each kind of repair was made."""

OVERLAPS = "overlaps trimmed"
OVERRUNS = "overruns of the audio cut"
ZERO_LENGTH = "intervals of no length dropped"

MAX_OVERLAP = 0.0101  # times with two decimals can disagree by this much
MAX_OVERRUN = 0.05  # an aligner's last frame, or a codec's padding
MIN_COVERAGE = 0.1
SAME_TIME = 0.001
"""Times closer than this differ only by how they were printed."""


def subset(tier: Tier, kept: IntArray) -> Tier:
    """Return some of a tier's intervals, in the order given."""
    return replace(
        tier,
        starts=tier.starts[kept],
        ends=tier.ends[kept],
        labels=tuple(tier.labels[index] for index in kept.tolist()),
        scores=None if tier.scores is None else tier.scores[kept],
        confidences=None,
    )


def in_order(tier: Tier, repairs: Repairs, *, file: str | Path) -> Tier:
    """Return a tier of sorted intervals that have a length and do not overlap.

    Overlaps of a rounding error are trimmed. So are any of words, which may share a phone.
    """
    starts, ends = tier.starts, tier.ends
    if (tier.points or (ends > starts).all()) and (starts[1:] >= ends[:-1]).all():
        return tier
    if (backwards := starts - ends > SAME_TIME).any():
        what = _described(tier, int(backwards.argmax()))
        raise PhonekitError(f"{file}: in tier {tier.name!r}, {what} ends before it starts.")
    count, order = len(tier), np.lexsort((ends, starts))
    if tier.points:
        return subset(tier, order)
    tier = _trimmed(subset(tier, order[(ends > starts)[order]]), repairs, file)
    if len(tier) < count:
        repairs[ZERO_LENGTH] += count - len(tier)
    return tier


def clipped(tier: Tier, start: float, end: float) -> Tier:
    """Return the tier on a time line from `start` to `end`, without what lies outside."""
    if len(tier) and (tier.starts[0] < start or tier.ends[-1] > end):
        tier = subset(tier, np.flatnonzero((tier.ends > start) & (tier.starts < end)))
        tier = replace(tier, starts=tier.starts.clip(min=start), ends=tier.ends.clip(max=end))
    return tier if (tier.start, tier.end) == (start, end) else replace(tier, start=start, end=end)


def roughly(tier: Tier, duration: float | None) -> Tier:
    """Return a tier whose times need not be exact, without its overlaps and overruns.

    Intervals that start together, or would be left with no length, are joined.
    """
    starts: list[float] = []
    ends: list[float] = []
    labels: list[list[str]] = []
    for start, end, label in sorted(tier, key=lambda interval: interval.start):
        if starts and (start <= starts[-1] or end <= start):
            ends[-1] = max(ends[-1], end)
        else:
            ends[-1:] = [*(min(last, start) for last in ends[-1:]), max(start, end)]
            starts.append(start)
            labels.append([])
        labels[-1].append(label)
    intervals = zip(starts, ends, map(" ".join, labels), strict=True)
    tier = replace(Tier.from_intervals(tier.name, intervals), notes=tier.notes)
    return clipped(tier, tier.start, min(tier.end, duration)) if duration else tier


def without_blanks(tier: Tier) -> Tier:
    """Return a tier with gaps for its empty labels, unless boundaries are all that it has."""
    kept = np.flatnonzero([bool(label.strip()) for label in tier.labels])
    return subset(tier, kept) if len(kept) or len(tier) == 1 else tier


def within_audio(
    tiers: Sequence[Tier], duration: float, repairs: Repairs, *, file: str | Path, sparse: bool
) -> list[Tier]:
    """Return the tiers with small overruns cut. Times that cannot be the audio's are an error."""
    last = max((float(tier.ends[-1]) for tier in tiers if len(tier)), default=duration)
    too_early = last < MIN_COVERAGE * duration and not (sparse or all(t.points for t in tiers))
    if too_early or last > duration + MAX_OVERRUN:
        raise PhonekitError(
            f"{file}: the labels end at {last:.6g} s, but the audio lasts {duration:.6g} s. "
            "Check the unit of the times, the sample rate, and that the two files belong together."
        )
    fitted = []
    for tier in tiers:
        if tier.end > duration + SAME_TIME and tier.start < duration:
            repairs[OVERRUNS] += 1
            tier = clipped(tier, tier.start, duration)
        fitted.append(tier)
    return fitted


def _trimmed(tier: Tier, repairs: Repairs, file: str | Path) -> Tier:
    """Return the tier without overlaps. Of two intervals with one start, the longer gives way."""
    starts, ends = tier.starts.tolist(), tier.ends.tolist()
    any_overlap = holds(tier, "words")
    kept = [0] if starts else []
    for index in range(1, len(starts)):
        before = kept[-1]
        if (overlap := ends[before] - starts[index]) > 0:
            if overlap > MAX_OVERLAP and not any_overlap:
                raise PhonekitError(
                    f"{file}: in tier {tier.name!r}, {_described(tier, before)} overlaps "
                    f"{_described(tier, index)}. Correct one of them."
                )
            repairs[OVERLAPS] += 1
            if starts[index] > starts[before]:
                ends[before] = starts[index]
            else:
                starts[index] = ends[before]
        if ends[index] > starts[index]:
            kept.append(index)
    moved = replace(tier, starts=np.array(starts), ends=np.array(ends))
    return subset(moved, np.array(kept, dtype=np.intp))


def _described(tier: Tier, index: int) -> str:
    return f"{tier.labels[index][:40]!r} ({tier.starts[index]:.7g} to {tier.ends[index]:.7g} s)"
