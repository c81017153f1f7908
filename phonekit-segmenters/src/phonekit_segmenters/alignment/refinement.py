"""The second pass, which moves each boundary of the best path to the median of its posterior.

The median has the least expected distance from the truth, which the best path does not.
"""

from collections.abc import Sequence

import numpy as np

from phonekit import FloatArray, IntArray, batches, parts_of_rows
from phonekit_segmenters.alignment.duration_model import DEVIATION, state_counts, stay_probabilities
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.forward_backward import Row, boundary_posteriors
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import Segment, edges_of, moved
from phonekit_segmenters.phonetics import coded

TOLERANCE = 0.02
"""A confidence is the probability that a boundary is within this many seconds."""

_WINDOW = 6000  # frames. It bounds the memory, whatever the recording's length.
_CONTEXT = 200  # frames to each side of a window, after which its open ends do not matter
# These were chosen on TIMIT's dr1 to dr3 and VoxAngeles's a to e.
_HELD = 0.3  # a phone is expected to last at least this share of what the best path gave it
_INITIAL, _FINAL = 1.2, 1.3  # a phone after or before a pause is so much longer
_STATES = 3  # of a pause or of unknown speech, whose length is anyone's guess


def refined(
    segments: Sequence[Segment], scores: StateScores, *, reach: float, deviation: float = DEVIATION
) -> list[Segment]:
    """Return the segments with their boundaries moved by up to `reach` seconds.

    Each gets the posterior within `TOLERANCE` of its start as its confidence. `deviation` is that
    of a phone's duration, relative to its mean.
    """
    grid, edges = scores.grid, edges_of(segments)
    frames = np.clip(np.ceil((edges - grid.origin) / grid.hop - 1e-6), 0, grid.count).astype(int)
    frames[[0, -1]] = 0, grid.count
    lengths = np.diff(frames)
    # A segment of under two frames leaves no room to move, and one of none is not in the row.
    free = np.array([not segment.fixed for segment in segments]) & (lengths > 1)
    free &= np.append(False, lengths[:-1] > 1)
    kept = np.flatnonzero(lengths)
    positions, masses = _medians(
        [segments[index] for index in kept.tolist()],
        np.append(frames[kept], grid.count),
        np.where(free[kept], round(reach / grid.hop), 0),
        scores,
        deviation,
    )
    loose = kept[free[kept]]
    edges[loose] = grid.origin + (positions[free[kept]] - 0.5) * grid.hop
    while len(crossed := np.flatnonzero(np.diff(edges) <= 0)):  # as where two windows disagree
        both = np.append(crossed, crossed + 1)
        edges[both] = edges_of(segments)[both]
    result = moved(segments, edges)
    for index in np.flatnonzero(~free).tolist():
        if not result[index].fixed:
            result[index].confidence = 0.0
    for index, mass in zip(loose.tolist(), masses[free[kept]].tolist(), strict=True):
        result[index].confidence = mass
    return result


def _medians(
    segments: Sequence[Segment],
    frames: IntArray,
    reaches: IntArray,
    scores: StateScores,
    deviation: float,
) -> tuple[FloatArray, FloatArray]:
    """Return each segment's start in frames, and the probability that it lies that near."""
    hop, total, lengths = scores.grid.hop, scores.grid.count, np.diff(frames)
    units, codes = coded([segment.unit for segment in segments])
    phone = np.array([segment.is_phone for segment in segments])
    expected = scores.seconds(units)[codes] / hop
    expected[phone & np.append(~phone[1:], True)] *= _FINAL
    expected[phone & np.append(True, ~phone[:-1])] *= _INITIAL
    expected = np.maximum(expected, _HELD * lengths)
    counts = np.where(phone, state_counts(expected, deviation), _STATES)
    # Each state takes a frame, so a quick phone gets no more than it and its neighbours can spare.
    spare = np.maximum(lengths - counts, 0) // 2
    room = lengths + np.minimum(np.append(0, spare[:-1]), reaches)
    room[:-1] += np.minimum(spare[1:], reaches[1:])
    counts = np.minimum(counts, np.maximum(3 * room // 4, 1))
    stay, firsts = stay_probabilities(expected, counts), np.append(0, np.cumsum(counts))
    # The band lets each segment begin and end within reach of where it does.
    earliest = np.maximum.accumulate(frames[:-1] - reaches)
    latest = np.minimum.accumulate((frames[:-1] + reaches)[::-1])[::-1]
    positions, masses = frames[:-1].astype(float), np.ones(len(segments))
    for window in batches(total, _WINDOW):
        due = np.flatnonzero((frames[:-1] >= window.start) & (frames[:-1] < window.stop))
        if not reaches[due].any():
            continue
        start, stop = max(window.start - _CONTEXT, 0), min(window.stop + _CONTEXT, total)
        times = np.arange(start, stop)
        lows = np.searchsorted(latest, times, "right") - 1
        highs = np.searchsorted(earliest, times, "right")
        inside = slice(lows[0], highs[-1])
        used, places = np.unique(codes[inside], return_inverse=True)
        sizes, opening = counts[inside], firsts[inside] - firsts[lows[0]]
        boundaries = np.full(sizes.sum(), -1)
        boundaries[opening] = np.arange(len(sizes))
        columns = places.repeat(sizes) * PARTS + parts_of_rows(sizes, PARTS)
        band = firsts[np.column_stack([lows, highs])] - firsts[lows[0]]
        if start == 0:
            band[0, 1] = 1
        if stop == total:
            band[-1, 0] = len(columns) - 1
        values = scores.read(start, stop, [units[code] for code in used])
        posteriors = boundary_posteriors(
            values.reshape(stop - start, -1),
            scores.gains(start, stop),
            Row(columns, stay[inside].repeat(sizes), boundaries),
            band,
            earliest[inside] - start,
            2 * reaches.max() + 1,
        )
        medians, masses[due] = _summarised(posteriors[due - lows[0]], TOLERANCE / hop)
        positions[due] = earliest[due] + medians
    return np.where(reaches > 0, positions, frames[:-1]), masses


def _summarised(posteriors: FloatArray, tolerance: float) -> tuple[FloatArray, FloatArray]:
    """Return each row's median, and the probability within `tolerance` columns of it."""
    count, width = posteriors.shape
    # Column c is the distribution function at c - 1/2, and it is linear in between.
    below = np.column_stack([np.zeros(count), np.cumsum(posteriors + 1e-300, axis=1)])
    below /= below[:, -1:]
    rows, column = np.arange(count), (below >= 0.5).argmax(axis=1)
    before, after = below[rows, column - 1], below[rows, column]
    position = column - 1 + (0.5 - before) / (after - before)
    early, late = (
        np.clip(np.round(position + shift), 0, width).astype(int)
        for shift in (-tolerance, tolerance)
    )
    return position - 0.5, below[rows, late] - below[rows, early]
