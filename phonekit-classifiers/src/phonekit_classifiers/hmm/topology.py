"""The left-to-right chain of states, and how tokens are laid along it.

A transition matrix has a row and a column more than there are states: the last row enters the
chain and the last column leaves it.
"""

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray, concatenated_ranges, parts_of_rows


def left_to_right(states: int, *, skip: bool) -> BoolArray:
    """Return which transitions a left-to-right chain has: (states + 1, states + 1).

    Entry [i, j] is true if j may follow i. The last row enters the chain at its first state, and
    the last column leaves it from its last state.

    Args:
        states: The number of emitting states.
        skip: Whether a path may pass over one state at a time.

    >>> left_to_right(2, skip=False).astype(int)
    array([[1, 1, 0],
           [0, 1, 1],
           [1, 0, 0]])
    """
    steps = np.arange(states) - np.arange(states)[:, None]
    allowed = np.pad((steps >= 0) & (steps <= (2 if skip else 1)), (0, 1))
    allowed[-1, 0] = allowed[-2, -1] = True
    return np.asarray(allowed)


def shortest_path(states: int, *, skip: bool) -> int:
    """Return the fewest frames that get through the chain."""
    return states // 2 + 1 if skip else states


def stretched(X: FloatArray, lengths: IntArray, *, least: int) -> tuple[FloatArray, IntArray]:
    """Return the frames and lengths, with each token stretched to at least `least` frames."""
    if not (lengths < least).any():
        return X, lengths
    longer = np.maximum(lengths, least)
    firsts = np.cumsum(lengths) - lengths
    return X[firsts.repeat(longer) + parts_of_rows(longer, lengths)], longer


def equal_parts(lengths: IntArray, states: int) -> list[IntArray]:
    """Return for each state the rows of its equal part of every token.

    A token with fewer frames than there are states gives some frames to several.
    """
    firsts = np.cumsum(lengths) - lengths
    edges = (2 * np.arange(states + 1)[:, None] * lengths + states) // (2 * states)
    starts = np.minimum(edges[:-1], lengths - 1)
    return [
        concatenated_ranges(firsts + start, np.maximum(stop - start, 1))
        for start, stop in zip(starts, edges[1:], strict=True)
    ]


def count_transitions(path: IntArray, lengths: IntArray, states: int) -> FloatArray:
    """Return how often the tokens' state paths, end to end, take each transition."""
    path = np.concatenate([[states], np.insert(path, np.cumsum(lengths), states)])
    counts = np.bincount(path[:-1] * (states + 1) + path[1:], minlength=(states + 1) ** 2)
    return counts.reshape(states + 1, states + 1).astype(float)


def transition_probabilities(counts: FloatArray, allowed: BoolArray) -> FloatArray:
    """Return relative frequencies, with one count added to each that is allowed."""
    counts = np.where(allowed, counts + 1, 0)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def logarithm(probabilities: FloatArray) -> FloatArray:
    """Return the natural logarithm, with -inf for 0 and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
