"""A transcript as one chain of states, whose length models the phones' durations.

A single state gives a geometric duration, for which one frame is likeliest. `n` in a row give a
negative binomial one with mean `m` and a squared relative deviation of 1/n - 1/m. So each phone
gets as many states as that takes, and neighbours share the scores of one of its parts.
"""

from typing import NamedTuple

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray, parts_of_rows
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.forward_backward import States

_DEVIATION = 0.35  # of a phone's duration, relative to its mean
_LEAST_STATES = 3
_LEAST_STAY = 0.1


class Slots(NamedTuple):
    """The phones and pauses of a transcript, in order."""

    codes: IntArray
    """Which of the transcript's distinct sounds each is."""
    frames: FloatArray
    """Its mean duration."""
    pause: BoolArray
    odds: FloatArray
    """For an optional pause, the odds that it is there; zero for all else."""


def chain_of(slots: Slots, *, frames: int) -> tuple[States, IntArray]:
    """The states, and the slot of each. There must be a frame for each slot that is not optional.

    Scores are looked up at `code * PARTS + part`.
    """
    optional = slots.odds > 0
    sizes = np.maximum(np.round(1 / (_DEVIATION**2 + 1 / slots.frames)), _LEAST_STATES)
    sizes[slots.pause] = _LEAST_STATES
    sizes[optional] = 1
    spare, wanted = frames - (~optional).sum(), (sizes - 1).sum()
    # Speech far quicker than expected must still have room to move.
    sizes = 1 + ((sizes - 1) * min(0.75 * spare / max(wanted, 1), 1)).astype(np.intp)

    slot = np.repeat(np.arange(len(sizes)), sizes)
    column = slots.codes[slot] * PARTS + parts_of_rows(sizes, PARTS)
    stay = np.maximum(1 - sizes / slots.frames, _LEAST_STAY)[slot]
    leave = np.concatenate([[0.0, 1.0], 1 - stay])
    required = ~optional[slot]
    step = leave[1:-1] * np.where(required, 1.0, slots.odds[slot])
    skip = leave[:-2] * np.concatenate([[False], ~required[:-1]])
    needs = required.sum() - np.cumsum(required)
    return States(column, stay, step, skip, np.diff(slot, prepend=-1) > 0, needs), slot
