"""The best way to cut a stretch into spans that begin and end on given times."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phonekit import FloatArray, IntArray, concatenated_ranges

_SPANS_AT_ONCE = 1024


class Verdicts(NamedTuple):
    """For each span: what it adds to a path, its best class, and that class's probability."""

    gains: FloatArray
    classes: IntArray
    confidences: FloatArray


def best_path(
    times: FloatArray, judge: Callable[[FloatArray, FloatArray], Verdicts], *, longest: float
) -> tuple[FloatArray, Verdicts]:
    """The edges of the spans from the first time to the last whose gains have the highest sum.

    `judge` is given starts and ends, in order of time. Only spans between neighbours are longer
    than `longest`, so the work grows linearly with the number of times.
    """
    nodes = np.arange(len(times))
    firsts = np.minimum(np.searchsorted(times, times - longest), np.maximum(nodes - 1, 0))
    counts = nodes - firsts
    totals, previous = np.zeros(len(times)), np.zeros_like(nodes)
    won = Verdicts(np.zeros(len(times)), np.zeros_like(nodes), np.zeros(len(times)))
    batches = np.flatnonzero(np.diff(np.cumsum(counts[1:]) // _SPANS_AT_ONCE)) + 1
    for ends in np.split(nodes[1:], batches):
        starts = concatenated_ranges(firsts[ends], counts[ends])
        verdicts = judge(times[starts], times[ends].repeat(counts[ends]))
        offset, winners = 0, []
        for end in ends:
            rivals = totals[firsts[end] : end] + verdicts.gains[offset : offset + counts[end]]
            best = rivals.argmax()
            totals[end], previous[end] = rivals[best], firsts[end] + best
            winners.append(offset + best)
            offset += counts[end]
        for kept, judged in zip(won, verdicts, strict=True):
            kept[ends] = judged[winners]
    path = [nodes[-1]]
    while path[-1]:
        path.append(previous[path[-1]])
    path.reverse()
    ends = np.array(path[1:])
    return times[path], Verdicts(won.gains[ends], won.classes[ends], won.confidences[ends])
