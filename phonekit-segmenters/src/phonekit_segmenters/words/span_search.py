"""Dynamic programming over spans: the best way to cut a stretch at some of the given times."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phonekit import FloatArray, IntArray, concatenated_ranges

_SPANS_AT_ONCE = 1024


class SpanScores(NamedTuple):
    """For each span: what it adds to a path's score, its best class, and its probability."""

    gains: FloatArray
    classes: IntArray
    confidences: FloatArray


def best_path(
    times: FloatArray, score: Callable[[FloatArray, FloatArray], SpanScores], *, longest: float
) -> tuple[FloatArray, SpanScores]:
    """Return the edges and scores of the consecutive spans whose gains have the highest sum.

    Args:
        times: Where a span may begin or end, in ascending seconds. The path spans them all.
        score: Scores spans, given their starts and ends in order of time.
        longest: In seconds. Only spans between neighbouring times may be longer, so the work grows
            linearly with the number of times.
    """
    nodes = np.arange(len(times))
    firsts = np.minimum(np.searchsorted(times, times - longest), np.maximum(nodes - 1, 0))
    counts = nodes - firsts
    totals, previous = np.zeros(len(times)), np.zeros_like(nodes)
    won = SpanScores(np.zeros(len(times)), np.zeros_like(nodes), np.zeros(len(times)))
    batches = np.flatnonzero(np.diff(np.cumsum(counts[1:]) // _SPANS_AT_ONCE)) + 1
    for ends in np.split(nodes[1:], batches):
        starts = concatenated_ranges(firsts[ends], counts[ends])
        scores = score(times[starts], times[ends].repeat(counts[ends]))
        offset, winners = 0, []
        for end in ends:
            paths = totals[firsts[end] : end] + scores.gains[offset : offset + counts[end]]
            best = paths.argmax()
            totals[end], previous[end] = paths[best], firsts[end] + best
            winners.append(offset + best)
            offset += counts[end]
        for kept, scored in zip(won, scores, strict=True):
            kept[ends] = scored[winners]
    path = [nodes[-1]]
    while path[-1]:
        path.append(previous[path[-1]])
    path.reverse()
    ends = np.array(path[1:])
    return times[path], SpanScores(won.gains[ends], won.classes[ends], won.confidences[ends])
