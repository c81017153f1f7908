"""The forward-backward algorithm along one row of states, inside a band."""

from typing import NamedTuple

import numpy as np

from phonekit import FloatArray, IntArray, kernel

_WORST_SCORE = -10.0  # below a frame's best, so that no click outweighs a phone
_TINY = 1e-120  # keeps every state of the band within the range of floats
_ONE = np.uint64(1)


class Row(NamedTuple):
    """States that a path goes through in order, with one value for each."""

    columns: IntArray
    """The column of the frames' scores that it reads."""
    stay: FloatArray
    """The probability of staying for another frame; else the path steps to the next state."""
    boundaries: IntArray
    """The number of the boundary that a path crosses by stepping into it, or -1."""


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
    # The band's cells lie end to end, state `s` of frame `t` at `origins[t] + s`. Unsigned
    # indices spare numba its check for negative ones, so that the loops become SIMD instructions.
    lows, highs = np.ascontiguousarray(band.T, dtype=np.uint64)
    cells = _Cells(lows, highs, np.cumsum(highs - lows) - highs)
    likelihood = np.empty((highs - lows).sum(), dtype=scores.dtype)
    _relative_scores(np.ascontiguousarray(scores), columns.astype(np.uint64), cells, likelihood)
    np.exp(likelihood, out=likelihood)

    step = np.append(0.0, 1 - stay)  # into each state, and out of the last
    crossing = np.where(np.append(boundaries, -1) >= 0, step, 0.0)
    moves = _Moves(stay, step - crossing, crossing, gains.astype(float))
    forward, crossed = np.empty((2, len(likelihood)))
    _forward(likelihood, moves, cells, np.zeros(len(step)), forward, crossed)
    _backward(likelihood, moves, cells, np.zeros(len(step)), forward, crossed)

    states = np.flatnonzero(boundaries >= 0)[:, None]
    frames = firsts[:, None] + np.arange(width)
    inside = (frames >= 0) & (frames < len(band))
    frames = np.where(inside, frames, 0)
    inside &= (band[frames, 0] <= states) & (states < band[frames, 1])
    places = np.where(inside, cells.origins.astype(np.intp)[frames] + states, 0)
    return np.where(inside, crossed[places], 0.0)


class _Cells(NamedTuple):
    lows: IntArray
    highs: IntArray
    origins: IntArray


class _Moves(NamedTuple):
    """A path steps into a state with the probability `plain + crossing * gains[t]`."""

    stay: FloatArray
    plain: FloatArray
    crossing: FloatArray
    gains: FloatArray


@kernel()
def _relative_scores(scores: FloatArray, columns: IntArray, cells: _Cells, out: FloatArray) -> None:
    """Set each cell to its score less the best of its frame."""
    for t in range(len(scores)):
        low, high, origin = cells.lows[t], cells.highs[t], cells.origins[t]
        best = scores[t, columns[low]]
        for s in range(low, high):
            out[origin + s] = scores[t, columns[s]]
            best = max(best, out[origin + s])
        for s in range(low, high):
            out[origin + s] = max(out[origin + s] - best, _WORST_SCORE)


@kernel(fastmath=True)
def _forward(
    likelihood: FloatArray,
    moves: _Moves,
    cells: _Cells,
    before: FloatArray,
    forward: FloatArray,
    crossed: FloatArray,
) -> None:
    """Set each cell's `forward` probability, and the part of it that just `crossed` a boundary.

    `before` holds the last frame's, shifted by one so that state -1 exists.
    """
    stay, plain, crossing, gains = moves
    for t in range(len(gains)):
        low, high, origin = cells.lows[t], cells.highs[t], cells.origins[t]
        gain, total = gains[t], 0.0
        for s in range(low, high):
            entering = before[s] * crossing[s] * gain
            reaching = before[s + _ONE] * stay[s] + before[s] * plain[s] + entering + _TINY
            forward[origin + s] = reaching * likelihood[origin + s]
            crossed[origin + s] = entering * likelihood[origin + s]
            total += reaching * likelihood[origin + s]
        before[low] = 0.0
        for s in range(low, high):
            before[s + _ONE] = forward[origin + s] / total


@kernel(fastmath=True)
def _backward(
    likelihood: FloatArray,
    moves: _Moves,
    cells: _Cells,
    after: FloatArray,
    forward: FloatArray,
    crossed: FloatArray,
) -> None:
    """Turn `crossed` into posteriors. `forward` is overwritten by the backward probabilities.

    `after` holds the next frame's, times its likelihoods.
    """
    stay, plain, crossing, gains = moves
    for t in range(len(gains) - 1, -1, -1):
        low, high, origin = cells.lows[t], cells.highs[t], cells.origins[t]
        gain, total, onward = gains[min(t + 1, len(gains) - 1)], 0.0, 0.0
        for s in range(low, high):
            step = plain[s + _ONE] + crossing[s + _ONE] * gain
            backward = after[s] * stay[s] + after[s + _ONE] * step + _TINY
            total += forward[origin + s] * backward
            onward += likelihood[origin + s] * backward
            forward[origin + s] = backward
        after[high] = 0.0
        for s in range(low, high):
            after[s] = forward[origin + s] * likelihood[origin + s] / onward
            crossed[origin + s] *= forward[origin + s] / total
