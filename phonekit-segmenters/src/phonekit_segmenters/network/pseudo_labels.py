"""The corpus step that sharpens a forced aligner's boundaries for use as training labels.

An aligner knows how many phones there are but not quite where; a blind segmenter knows where the
sound changes but not which changes count. Each mends the other's errors.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Interval
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from phonekit import (
    BoolArray,
    CorpusStep,
    FloatArray,
    PhonekitError,
    Segmenter,
    Tier,
    Utterance,
    concatenated_ranges,
    nested,
    parallel,
)
from phonekit_segmenters.boundaries.peaks import Peaks
from phonekit_segmenters.metrics.matching import match, nearest_errors

_SURE = 0.75  # the confidence beyond which a peak pulls no harder
_STAY = 0.2  # what a boundary gains by staying where it is
_CLEAR_GAP = 0.02  # seconds from a boundary, for a peak to be another event
_AGREEMENT_TOLERANCE = 0.025


def snapped(times: FloatArray, peaks: Peaks, *, reach: FloatArray) -> FloatArray:
    """Return ascending times, each kept or moved to a peak of its own within its reach.

    The moves are those with the greatest sum of gains. A gain grows with the peak's odds, and
    falls to nothing at the reach.
    """
    firsts, stops = np.searchsorted(peaks.times, [times - reach, times + reach])
    own = np.arange(len(times))
    rows, columns = own.repeat(stops - firsts), concatenated_ranges(firsts, stops - firsts)
    confidences = np.minimum(peaks.strengths[columns], _SURE)
    closeness = 1 - ((peaks.times[columns] - times[rows]) / reach[rows]) ** 2
    gains = np.r_[np.sqrt(confidences / (1 - confidences)) * closeness, np.full(len(own), _STAY)]
    places = np.r_[peaks.times, times]
    edges = np.r_[rows, own], np.r_[columns, len(peaks.times) + own]
    graph = csr_array((1 + gains, edges), shape=(len(times), len(places)))  # 0 would be no edge
    return np.sort(places[min_weight_full_bipartite_matching(graph, maximize=True)[1]])


def missed(times: FloatArray, peaks: Peaks, *, least: FloatArray) -> FloatArray:
    """Return each interval's strongest peak clear of its edges, if above its `least`."""
    intervals = np.searchsorted(times, peaks.times)
    clear = np.abs(nearest_errors(peaks.times, times)) > _CLEAR_GAP
    strongest = least.copy()
    np.maximum.at(strongest, intervals[clear], peaks.strengths[clear])
    chosen: BoolArray = clear & (peaks.strengths == strongest[intervals])
    return peaks.times[chosen]


def agreement(first: FloatArray, second: FloatArray) -> float:
    """Return the F1 between two sets of boundaries."""
    pairs, _ = match(first, second, tolerance=_AGREEMENT_TOLERANCE)
    return 2 * len(pairs) / max(len(first) + len(second), 1)


Milliseconds = Annotated[float, Interval(gt=0, le=500)]
Share = Annotated[float, Interval(ge=0, le=1)]


class SnapLabels(CorpusStep):
    """Moves an aligner's boundaries onto a segmenter's, and adds the clear ones that it lacks."""

    segmenter: Annotated[
        Segmenter, "What offers the places: one that needs no training and gives confidences."
    ] = nested({"spectral-change": {"sensitivity": 1.0}})
    shift_ms: Annotated[
        float, Interval(ge=-100, le=100), "Added to each boundary first, as aligners run early."
    ] = 0.0
    reach_ms: Annotated[Milliseconds, "How far a boundary may move."] = 35.0
    pause_reach_ms: Annotated[Milliseconds, "How far the edge of a pause may move."] = 100.0
    add_above: Annotated[Share, "The confidence at which a peak splits a phone."] = 0.7
    stops: Annotated[
        Sequence[str], "Labels of a closure and its release, which a confidence of 0.5 splits."
    ] = ()
    least_agreement: Annotated[
        Share, "Drop an utterance as misaligned whose F1 with the segmenter's is lower."
    ] = 0.5

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        seconds = [each.audio.duration for each in utterances]
        mended = parallel.map(self._mended, utterances, seconds=seconds, title="Snapping labels")
        kept = [each for each in mended if each is not None]
        if utterances and not kept:
            raise PhonekitError(
                "snap-labels took every utterance for misaligned. Check that the tier holds "
                "phones, or lower least_agreement."
            )
        return kept

    def _mended(self, utterance: Utterance) -> Utterance | None:
        found, tier = self.segmenter(utterance.audio), utterance.tier
        if found.confidences is None:
            raise PhonekitError(
                f"snap-labels needs confidences; the {self.segmenter.title} has none."
            )
        peaks = Peaks(found.boundaries, found.confidences)
        times, labels, silent = _phones(tier)
        times = times + self.shift_ms / 1000
        if not len(times):
            return utterance
        if agreement(times, peaks.above(0.5).times) < self.least_agreement:
            return None
        reach = np.where(silent[:-1] | silent[1:], self.pause_reach_ms, self.reach_ms) / 1000
        times = snapped(times, peaks, reach=reach)
        least = np.select([silent, np.isin(labels, self.stops)], [np.inf, 0.5], self.add_above)
        cuts = np.union1d(times, missed(times, peaks, least=least))
        names = [labels[i] for i in np.searchsorted(times, [-np.inf, *cuts], side="right")]
        mended = Tier.from_boundaries(cuts, utterance.audio.duration, labels=names, name=tier.name)
        return replace(utterance, reference=replace(mended, silence=tier.silence))


def _phones(tier: Tier) -> tuple[FloatArray, list[str], BoolArray]:
    """Return the inner boundaries, labels and silences of a tier, with a run of pauses as one."""
    silent = tier.silent
    firsts = np.flatnonzero(~(silent & np.r_[False, silent[:-1]]))
    return tier.starts[firsts[1:]], [tier.labels[index] for index in firsts], silent[firsts]
