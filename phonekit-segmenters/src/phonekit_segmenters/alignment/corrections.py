"""What corrected times say of an alignment: where its boundaries belong, and how they err."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from phonekit import FloatArray, Interval, Tier, Transcript
from phonekit_segmenters.alignment.refinement import TOLERANCE
from phonekit_segmenters.alignment.segment import NO_WORD, Segment, edges_of, moved
from phonekit_segmenters.alignment.training_sample import are_words

_WORD_SECONDS, _PHONE_SECONDS = 1.0, 0.2  # how far off an interval may be and still be the same
_SAME_SECONDS = 0.002
_ROUNDS = 10
_SHRINKAGE = 5.0  # in boundaries: a shift that so many show is half believed
_MOST_SHIFT = 0.45  # of the segment that a boundary moves into


class HeldOut(NamedTuple):
    """Of so many corrected `boundaries`, the share within 20 ms, by each way of aligning."""

    boundaries: int
    before: float
    shifted: float
    retrained: float
    """With the Gaussian models trained on the corrections, and then shifted."""


def cross_validated(
    plain: Sequence[list[Segment]],
    targets: Sequence[FloatArray],
    retrained: Callable[[Sequence[FloatArray]], Sequence[list[Segment]]],
) -> HeldOut:
    """Return the accuracy on each half of the corrections after learning from the other half.

    The halves are every other recording or, if there is one, its earlier and later corrections.

    Args:
        plain: Each recording's alignment without corrections.
        targets: Its `targets_of`, of which some must be known.
        retrained: Returns the alignments by models that were trained on some targets.
    """
    given = [~np.isnan(each) for each in targets]
    halves = [np.full(len(each), index % 2 == 1) for index, each in enumerate(targets)]
    if len(targets) == 1:
        halves = [np.cumsum(given[0]) > given[0].sum() / 2]
    hits = np.zeros(3)
    for half in (False, True):
        held = [known & (each == half) for known, each in zip(given, halves, strict=True)]
        seen = [np.where(mask, np.nan, each) for mask, each in zip(held, targets, strict=True)]
        for way, results in enumerate([plain, plain, retrained(seen)]):
            shifts = learned_shifts(results, seen) if way else {}
            for segments, wanted, mask in zip(results, targets, held, strict=True):
                errors = (edges_of(shifted(segments, shifts)) - wanted)[mask]
                hits[way] += (np.abs(errors) <= TOLERANCE).sum()
    count = sum(int(known.sum()) for known in given)
    return HeldOut(count, *(hits / count).tolist())


def targets_of(segments: Sequence[Segment], transcript: Transcript, reference: Tier) -> FloatArray:
    """Return where the reference puts each of `edges_of(segments)`, and NaN where it does not say.

    The reference is a tier of phones, perhaps under words, or of words alone. It may be partial.
    """
    words = reference if are_words([reference]) else reference.parent
    targets = np.full(len(segments) + 1, np.nan)
    if words is not reference:
        spans = [(x.label, i, i + 1) for i, x in enumerate(segments) if x.is_phone]
        _fill(targets, segments, spans, _kept_phones(reference), _PHONE_SECONDS)
    if words is not None:
        spans = []
        for word, run in groupby(range(len(segments)), key=lambda index: segments[index].word):
            if word != NO_WORD:
                places = list(run)
                spans.append((transcript.words[word].text, places[0], places[-1] + 1))
        _fill(targets, segments, spans, iter(words), _WORD_SECONDS)
    targets[[0, -1, *(index for index, each in enumerate(segments) if each.fixed)]] = np.nan
    return targets


def _kept_phones(phones: Tier) -> Iterator[Interval]:
    """Yield the phones, except under a word that was moved without them."""
    if phones.parent is None:
        yield from phones
        return
    edges, intervals = np.union1d(phones.starts, phones.ends), list(phones)
    for start, end, _ in phones.parent:
        times = np.array([start, end])
        near = edges.searchsorted(times + _SAME_SECONDS) > edges.searchsorted(times - _SAME_SECONDS)
        if near.all():
            yield from intervals[slice(*phones.starts.searchsorted(times - _SAME_SECONDS))]


def _fill(
    targets: FloatArray,
    segments: Sequence[Segment],
    spans: Sequence[tuple[str, int, int]],
    intervals: Iterator[Interval],
    reach: float,
) -> None:
    """Give each interval's times to the nearest span of segments that has its label."""
    edges, by_label = edges_of(segments), defaultdict(list)
    for label, first, stop in spans:
        by_label[label.casefold()].append((first, stop))
    places = {label: np.array(found) for label, found in by_label.items()}
    for start, end, label in intervals:
        if (candidates := places.get(label.casefold())) is not None:
            distances = np.abs(edges[candidates] - (start, end)).mean(axis=1)
            if distances.min() < reach:
                targets[candidates[distances.argmin()]] = start, end


def pinned(segments: Sequence[Segment], targets: FloatArray) -> list[Segment]:
    """Return the segments with their edges fixed at the targets, and the others in proportion."""
    edges = edges_of(segments)
    inside = np.where((targets > edges[0]) & (targets < edges[-1]), targets, np.nan)
    known = inside > np.fmax.accumulate(np.append(-np.inf, inside[:-1]))
    ends = edges[[0, -1]]
    times = np.interp(edges, np.insert(ends, 1, edges[known]), np.insert(ends, 1, inside[known]))
    pairs = zip(moved(segments, times), known, strict=False)
    return [replace(segment, fixed=segment.fixed or bool(given)) for segment, given in pairs]


def learned_shifts(
    alignments: Sequence[Sequence[Segment]], targets: Sequence[FloatArray]
) -> dict[str, float]:
    """Return the seconds by which each kind of boundary falls short of its targets.

    The shift of a boundary is the sum of those of its kinds, fitted by ridge regression.
    """
    errors = np.concatenate(
        [(wanted - edges_of(each))[1:-1] for each, wanted in zip(alignments, targets, strict=True)]
    )
    known = ~np.isnan(errors)
    if not known.any():
        return {}
    rows = np.array([kinds for each in alignments for kinds in _kinds(each)])[known]
    names, codes = np.unique(rows.ravel(), return_inverse=True)
    codes, errors = codes.reshape(rows.shape), errors[known]
    shifts: FloatArray = np.zeros(len(names))
    for _ in range(_ROUNDS):  # of reweighting, so that gross errors count little (Huber's loss)
        weights = 1 / np.maximum(np.abs(errors - shifts[codes].sum(axis=1)) / TOLERANCE, 1)
        together = _SHRINKAGE * np.eye(len(names))
        np.add.at(together, (codes[:, :, None], codes[:, None, :]), weights[:, None, None])
        sums = np.bincount(codes.ravel(), (weights * errors).repeat(codes.shape[1]))
        shifts = np.linalg.solve(together, sums)
    return dict(zip(names.tolist(), shifts.tolist(), strict=True))


def shifted(segments: list[Segment], shifts: Mapping[str, float]) -> list[Segment]:
    """Return the segments with each boundary that is not fixed moved by `learned_shifts`."""
    if not shifts:
        return segments
    edges = edges_of(segments)
    room = _MOST_SHIFT * np.diff(edges)
    wanted = [sum(shifts.get(kind, 0.0) for kind in kinds) for kinds in _kinds(segments)]
    fixed = [segment.fixed for segment in segments[1:]]
    edges[1:-1] += np.where(fixed, 0.0, np.clip(wanted, -room[:-1], room[1:]))
    return moved(segments, edges)


def _kinds(segments: Sequence[Segment]) -> list[tuple[str, ...]]:
    """Return the kinds of each boundary, by the manners of articulation to its sides."""
    manners = pairwise(segment.unit.manner for segment in segments)
    return [("|", f"{left}|", f"|{right}", f"{left}|{right}") for left, right in manners]
