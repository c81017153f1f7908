"""A phone's duration as a row of states.

A single state gives a geometric duration, for which one frame is likeliest. `n` in a row give a
negative binomial one with mean `m` and a squared relative deviation of 1/n - 1/m. So each phone
gets as many states as that takes, and neighbours share the scores of one of its parts.
"""

import numpy as np

from phonekit import FloatArray, IntArray

DEVIATION = 0.35
"""Of a phone's duration, relative to its mean. Chosen on TIMIT's dr1 to dr3."""

_LEAST_STATES = 3
_LEAST_STAY = 0.1


def state_counts(frames: FloatArray, deviation: float = DEVIATION) -> IntArray:
    """Return how many states phones need whose mean durations are `frames`."""
    return np.maximum(np.round(1 / (deviation**2 + 1 / frames)), _LEAST_STATES).astype(np.intp)


def stay_probabilities(frames: FloatArray, counts: IntArray) -> FloatArray:
    """Return the self-loop probability that gives `counts` states a mean duration of `frames`."""
    return np.asarray(np.maximum(1 - counts / frames, _LEAST_STAY))
