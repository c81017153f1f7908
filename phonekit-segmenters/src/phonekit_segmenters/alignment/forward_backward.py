"""The forward-backward algorithm along one row of states, inside a band."""

from typing import NamedTuple

import numpy as np
from numba import njit

from phonekit import FloatArray, IntArray

_WORST_SCORE = -10.0  # below a frame's best, so that no click outweighs a phone
_TINY = 1e-120  # keeps every state of the band within the range of floats


class Row(NamedTuple):
    """States that a path goes through in order, with one value for each."""

    columns: IntArray
    """The column of the frames' scores that it reads."""
    stay: FloatArray
    """The probability of staying for another frame; else the path steps to the next state."""
    boundaries: IntArray
    """The number of the boundary that a path crosses by stepping into it, or -1."""


@njit(cache=True, nogil=True, error_model="numpy")
def boundary_posteriors(
    scores: FloatArray, gains: FloatArray, row: Row, band: IntArray, firsts: IntArray, width: int
) -> FloatArray:
    """Return the probability that each boundary lies just before each of `width` frames.

    Paths begin in any state of the first frame's band, and end in any of the last frame's.

    Args:
        scores: (frames, columns) Log scores.
        gains: (frames,) Multiplies every path that crosses a boundary just before the frame.
        row: The states.
        band: (frames, 2) The range of states that is allowed at each frame. Both ends ascend.
        firsts: (boundaries,) The first of the `width` frames at which the band lets each lie.
        width: The number of columns in the result, whose rows are the boundaries.
    """
    columns, stay, boundaries = row
    frames, cells = len(scores), (band[:, 1] - band[:, 0]).sum()
    likelihood, forward, arrived = np.empty(cells), np.empty(cells), np.empty(cells)
    step = np.concatenate((np.zeros(1), 1 - stay))  # into each state
    before, cell = np.zeros(len(columns) + 1), 0  # shifted by one, so that state -1 exists
    for t in range(frames):
        low, high = band[t]
        best, total = -np.inf, 0.0
        for s in range(low, high):
            best = max(best, scores[t, columns[s]])
        for s in range(low, high):
            i = cell + s - low
            likelihood[i] = np.exp(max(scores[t, columns[s]] - best, _WORST_SCORE))
            entering = before[s] * step[s] * (gains[t] if boundaries[s] >= 0 else 1.0)
            reaching = before[s + 1] * stay[s] + entering + _TINY
            forward[i], arrived[i] = reaching * likelihood[i], entering / reaching
            total += forward[i]
        before[low] = 0.0
        for s in range(low, high):
            before[s + 1] = forward[cell + s - low] / total
        cell += high - low

    posteriors = np.zeros((len(firsts), width))
    after = np.zeros(len(columns) + 1)  # the backward probability times the next likelihood
    for t in range(frames - 1, -1, -1):
        low, high = band[t]
        cell -= high - low
        gain, total, onward = gains[min(t + 1, frames - 1)], 0.0, 0.0
        for s in range(low, high):
            i, crossing = cell + s - low, s + 1 < len(columns) and boundaries[s + 1] >= 0
            leaving = after[s + 1] * step[s + 1] * (gain if crossing else 1.0)
            backward = after[s] * stay[s] + leaving + _TINY
            forward[i], after[s] = forward[i] * backward, backward * likelihood[i]
            total, onward = total + forward[i], onward + after[s]
        after[high] = 0.0
        for s in range(low, high):
            after[s] /= onward
            if boundaries[s] >= 0 and 0 <= t - firsts[boundaries[s]] < width:
                i = cell + s - low
                posteriors[boundaries[s], t - firsts[boundaries[s]]] = (
                    forward[i] / total * arrived[i]
                )
    return posteriors
