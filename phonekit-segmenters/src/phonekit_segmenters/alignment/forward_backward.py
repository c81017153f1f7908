"""The forward-backward algorithm on one left-to-right chain of states."""

from typing import NamedTuple

import numpy as np
from numba import njit

from phonekit import BoolArray, FloatArray, IntArray

_BEAM = 1e-60  # of a frame's whole probability: states that have less are not followed
_NEGLIGIBLE = 1e-10  # of the posterior
_ONE, _TWO = np.uintp(1), np.uintp(2)


class States(NamedTuple):
    """A chain, with one value for each state. Paths come in from before the first state."""

    column: IntArray
    """Where its likelihoods are."""
    stay: FloatArray
    step: FloatArray
    """The weight of coming from the state before."""
    skip: FloatArray
    """The weight of coming from two before, which is zero unless the one before is optional."""
    opens: BoolArray
    """Whether coming into it is a boundary."""
    needs: IntArray
    """The fewest frames that must follow before the chain can end."""


def occupancy(
    likelihoods: FloatArray, gains: FloatArray, states: States, groups: IntArray, beyond: int
) -> FloatArray:
    """The posterior of each group of states at each frame: -> (frames, groups that are reached).

    `likelihoods` is (frames, columns) and positive. `gains` multiplies every path that has a
    boundary just before a frame. `beyond` frames follow these, in which the chain may go on.
    `groups` ascends from zero, and there must be more frames in all than the first state needs.
    """
    forward, spans = _forward(likelihoods, gains, states, beyond)
    return np.asarray(_backward(likelihoods, gains, states, groups, forward, spans))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _forward(
    likelihoods: FloatArray, gains: FloatArray, states: States, beyond: int
) -> tuple[FloatArray, IntArray]:
    """Each frame's range of states in the beam, and their scaled probabilities, end to end.

    Only the states that can still reach the end are followed, so the beam never loses all paths.
    """
    column, stay, step, skip, opens, needs = states
    frames, size = len(likelihoods), len(column)
    forward = np.empty(frames * size)  # the pages that the beam leaves untouched cost nothing
    spans = np.empty((frames, 2), dtype=np.intp)
    before = np.zeros(size + 2)  # two states of padding come first
    before[1] = 1.0
    low = high = used = 0
    for t in range(frames):
        row, gain, oldest = likelihoods[t], gains[t], low
        high = min(high + 2, size)
        while needs[low] > frames + beyond - 1 - t:
            low += 1
        now, total, base = forward[used : used + high - low], 0.0, np.uintp(low)
        for i in range(np.uintp(high - low)):  # unsigned indices let the loop be vectorised
            s = base + i
            arriving = before[s + _ONE] * step[s] + before[s] * skip[s]
            value = before[s + _TWO] * stay[s] + arriving * (gain if opens[s] else 1.0)
            now[i] = value * row[np.uintp(column[s])]
            total += now[i]
        before[oldest : high + 2] = 0.0
        first, stop = 0, len(now)
        while now[first] < _BEAM * total:
            first += 1
        while now[stop - 1] < _BEAM * total:
            stop -= 1
        low, high = low + first, low + stop
        kept, scaled = now[first:stop], before[low + 2 : high + 2]
        for i in range(len(kept)):
            scaled[i] = max(kept[i] / total, _BEAM)
        for i in range(len(kept)):
            now[i] = scaled[i]
        spans[t, 0], spans[t, 1] = low, high
        used += high - low
    return forward[:used], spans


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _backward(
    likelihoods: FloatArray,
    gains: FloatArray,
    states: States,
    groups: IntArray,
    forward: FloatArray,
    spans: IntArray,
) -> FloatArray:
    """Knowing the future too, few states matter at a time, and only those are followed back."""
    column, stay, step, skip, opens, _ = states
    first, stop = spans[-1]
    posterior = np.zeros((len(spans), groups[spans[:, 1].max() - 1] + 1), dtype=np.float32)
    backward, earlier = np.ones(len(column) + 2), np.empty(len(column) + 2)
    used = len(forward)
    for t in range(len(spans) - 1, -1, -1):
        row, gain, (low, high) = likelihoods[t], gains[t], spans[t]
        used -= high - low
        followed, total = range(max(first, low), min(stop, high)), 0.0
        for s in followed:
            total += forward[used + s - low] * backward[s + 2]
        earlier[followed.start : followed.stop + 2] = 0.0
        first, stop = high, low
        for s in followed:
            share = forward[used + s - low] * backward[s + 2] / total
            if share > _NEGLIGIBLE:
                posterior[t, groups[s]] += share
                onward = backward[s + 2] / total * row[column[s]]
                arriving = onward * (gain if opens[s] else 1.0)
                earlier[s + 2] += onward * stay[s]
                earlier[s + 1] += arriving * step[s]
                earlier[s] += arriving * skip[s]
                first, stop = min(first, s - 2), s + 1
        backward, earlier = earlier, backward
    return posterior
