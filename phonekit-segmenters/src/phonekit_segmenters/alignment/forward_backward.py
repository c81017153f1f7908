"""The forward-backward algorithm on one left-to-right chain of states."""

from typing import NamedTuple

import numpy as np
from numba import njit

from phonekit.data.arrays import BoolArray, FloatArray, IntArray

_BEAM = 1e-100  # of a frame's whole probability: states that have less are not followed
_NEGLIGIBLE = 1e-12  # of the posterior, which knows the future too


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


@njit(cache=True, nogil=True, fastmath=True)
def occupancy(
    likelihoods: FloatArray,
    gains: FloatArray,
    states: States,
    groups: IntArray,
    beyond: int,
) -> FloatArray:
    """The posterior of each group of states at each frame: -> (frames, groups).

    `likelihoods` is (frames, columns) and positive. `gains` multiplies every path that has a
    boundary just before a frame. `beyond` frames follow these, in which the chain may go on.
    `groups` ascends from zero, and there must be more frames in all than the first state needs.

    Only the states that can still reach the end are followed, so the beam never loses all paths.
    """
    column, stay, step, skip, opens, needs = states
    frames, size = len(likelihoods), len(column)
    # Two states of padding come first. Row zero is the moment before the first frame.
    forward = np.zeros((frames + 1, size + 2))
    forward[0, 1] = 1.0
    spans = np.empty((frames, 2), dtype=np.intp)
    low = high = 0
    for t in range(frames):
        before, now, row, gain = forward[t], forward[t + 1], likelihoods[t], gains[t]
        high = min(high + 2, size)
        while needs[low] > frames + beyond - 1 - t:
            low += 1
        total = 0.0
        for s in range(low, high):
            arriving = before[s + 1] * step[s] + before[s] * skip[s]
            value = before[s + 2] * stay[s] + arriving * (gain if opens[s] else 1.0)
            now[s + 2] = value * row[column[s]]
            total += now[s + 2]
        for s in range(low, high):
            value = now[s + 2] / total
            now[s + 2] = value if value > _BEAM else 0.0
        while now[low + 2] == 0.0:
            low += 1
        while now[high + 1] == 0.0:
            high -= 1
        spans[t] = low, high

    posterior = np.zeros((frames, groups[-1] + 1), dtype=np.float32)
    backward, earlier = np.ones(size + 2), np.empty(size + 2)
    for t in range(frames - 1, -1, -1):
        now, row, gain = forward[t + 1], likelihoods[t], gains[t]
        low, high = spans[t]
        total = 0.0
        for s in range(low, high):
            total += now[s + 2] * backward[s + 2]
        earlier[:] = 0.0
        for s in range(low, high):
            share = now[s + 2] * backward[s + 2] / total
            if share > _NEGLIGIBLE:
                posterior[t, groups[s]] += share
                onward = backward[s + 2] / total * row[column[s]]
                arriving = onward * (gain if opens[s] else 1.0)
                earlier[s + 2] += onward * stay[s]
                earlier[s + 1] += arriving * step[s]
                earlier[s] += arriving * skip[s]
        backward, earlier = earlier, backward
    return posterior
