"""The reference: a tier as it was read, made fit to be learned from and scored against."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonekit import Interval, Tier, Utterance, normalised
from phonekit_app.formats.repairs import SAME_TIME, clipped
from phonekit_app.formats.tier_names import holds, words_above

SLIVER = 0.015
"""Labels that stop this close to a recording's end, or start this close, reach it."""
MIN_UNLABELLED = 0.05
"""Less of a word than this may be left empty by edges that were not lined up."""
MIN_UNDESCRIBED = 0.5
"""A tier that starts this late or ends this early says nothing of the rest."""
_UNTRANSCRIBED = frozenset({"IVER", "<IVER>", "{B_TRANS}", "{E_TRANS}"})
"""Buckeye's labels for its interviewer, and for what lies outside its transcription."""

Span = tuple[float, float]


def with_reference(
    utterance: Utterance, source: Tier, tiers: Sequence[Tier], silence: frozenset[str]
) -> Utterance:
    """Return the utterance with its tiers, and with `source` made its reference."""
    reference = under_words(source, tiers, utterance.audio.duration, silence)
    unlabelled = unlabelled_spans(reference, source, tiers)
    return replace(utterance, reference=reference, tiers=tuple(tiers), unlabelled=unlabelled)


def under_words(
    tier: Tier, tiers: Sequence[Tier], duration: float, silence: frozenset[str]
) -> Tier:
    """Return a tier that covers its recording, with the words among `tiers` as its parent."""
    words = words_above(tier, tiers)
    parent = covering(words, duration, silence) if words and any(words.labels) else None
    return replace(covering(tier, duration, silence), parent=parent, notes=tier.notes)


def words_of(tier: Tier) -> Tier | None:
    """Return the tier itself if it is of words, or else the words over it if there are any."""
    return tier if holds(tier, "words") else tier.parent


def covering(tier: Tier, duration: float, silence: frozenset[str]) -> Tier:
    """Return intervals from 0 to `duration`, with labels normalised and gaps left empty."""
    if tier.points:
        marks = ("", *map(normalised, tier.labels))
        tier = Tier.from_boundaries(tier.starts, duration, labels=marks, name=tier.name)
        return replace(tier, silence=silence)
    intervals: list[Interval] = []
    reached = 0.0
    for start, end, label in clipped(tier, 0.0, duration):
        if start - reached >= SAME_TIME:
            intervals.append(Interval(reached, start, ""))
            reached = start
        intervals.append(Interval(reached, end, normalised(label)))
        reached = end
    if intervals and duration - reached < SAME_TIME:
        intervals[-1] = intervals[-1]._replace(end=duration)
    else:
        intervals.append(Interval(reached, duration, ""))
    if len(intervals) > 1 and _absorbs(intervals[1], intervals[0], silence):
        intervals[:2] = [intervals[1]._replace(start=0.0)]
    if len(intervals) > 1 and _absorbs(intervals[-2], intervals[-1], silence):
        intervals[-2:] = [intervals[-2]._replace(end=duration)]
    return replace(Tier.from_intervals(tier.name, intervals), silence=silence)


def unlabelled_spans(reference: Tier, source: Tier, tiers: Sequence[Tier]) -> tuple[Span, ...]:
    """Return where a covering reference is empty because nobody labelled it.

    That is under labelled words, and outside the stretch that its file says it describes.
    """
    spans = [(0.0, source.start), (source.end, reference.end)]
    spans = [(start, end) for start, end in spans if end - start > MIN_UNDESCRIBED]
    spans += [(start, end) for start, end, label in reference if label in _UNTRANSCRIBED]
    only_boundaries = len(reference) > 1 and not any(reference.labels)
    if not only_boundaries and (words := words_above(source, tiers)):
        spoken = np.array([normalised(label) not in reference.silence for label in words.labels])
        starts, ends = words.starts[spoken], words.ends[spoken]
        for start, end, _ in (interval for interval in reference if not interval.label):
            near = slice(np.searchsorted(ends, start, "right"), np.searchsorted(starts, end))
            first, last = np.maximum(starts[near], start), np.minimum(ends[near], end)
            enough = last - first > np.minimum(MIN_UNLABELLED, (ends[near] - starts[near]) / 2)
            if enough.any():
                left, right = float(first[enough][0]), float(last[enough][-1])
                left = start if left - start < MIN_UNLABELLED else left
                spans.append((left, end if end - right < MIN_UNLABELLED else right))
    return _merged(spans)


def _absorbs(inner: Interval, outer: Interval, silence: frozenset[str]) -> bool:
    """Return whether a label takes in the blank between it and the recording's edge."""
    if outer.label or not inner.label:
        return False
    return outer.end - outer.start < SLIVER or inner.label in silence


def _merged(spans: list[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
