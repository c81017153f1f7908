"""Where each slot of a chain begins: the median of its posterior, window by window.

The median has the least expected distance from the truth, which the best path does not.
"""

from collections.abc import Callable

import numpy as np

from phonekit import FloatArray, IntArray
from phonekit_segmenters.alignment.forward_backward import States, occupancy

_WINDOW = 3200  # frames. It bounds the memory, whatever the recording's length.
_KEPT = 2000  # what lies later in a window is only there to look ahead


def onsets(
    likelihoods: Callable[[int, int], FloatArray],
    gains: FloatArray,
    states: States,
    slots: IntArray,
    *,
    reach: float,
) -> tuple[FloatArray, FloatArray]:
    """Each slot's start in frames, and the probability that it lies within `reach` of that.

    `likelihoods(start, stop)` gives the rows of a range of frames.
    """
    total, count = len(gains), slots[-1] + 1
    starts, confidences = np.zeros(count), np.ones(count)
    frame = slot = 0
    while True:
        stop, first = min(frame + _WINDOW, total), np.searchsorted(slots, slot)
        reachable = slice(first, np.searchsorted(-states.needs, _WINDOW - states.needs[first] + 1))
        posterior = occupancy(
            likelihoods(frame, stop),
            gains[frame:stop],
            States._make(values[reachable] for values in states),
            slots[reachable] - slot,
            total - stop,
        )
        medians, masses = _medians(posterior, reach=reach)
        later = slice(slot + 1, slot + len(medians))
        starts[later], confidences[later] = frame + medians[1:], masses[1:]
        if stop == total:
            starts[later.stop :] = total  # a last pause that no path took
            return np.maximum.accumulate(starts), confidences
        # Go on from the start of the slot that is under way; in a long pause, from its middle.
        under_way = int(posterior[_KEPT].argmax())
        slot += under_way
        latest = total - 1 - states.needs[np.searchsorted(slots, slot)]
        frame = min(frame + max(round(medians[under_way]), _KEPT // 2), latest)


def _medians(posterior: FloatArray, *, reach: float) -> tuple[FloatArray, FloatArray]:
    """A slot has begun by a frame if that frame is in it or a later one."""
    frames, count = posterior.shape
    begun = np.zeros((frames + 3, count), dtype=np.float32)
    begun[1:-2] = np.cumsum(posterior[:, ::-1], axis=1)[:, ::-1]
    begun[-2:] = 1
    # Row r is the distribution function at r - 1/2 frames, and it is linear in between.
    columns, row = np.arange(count), (begun >= 0.5).argmax(axis=0)
    below, above = begun[row - 1, columns], begun[row, columns]
    position = row - 1 + (0.5 - below) / (above - below)
    early, late = (np.round(position + shift).astype(np.intp) for shift in (-reach, reach))
    masses = begun[np.minimum(late, frames + 1), columns] - begun[np.maximum(early, 0), columns]
    return np.clip(position - 0.5, 0, frames), np.clip(masses, 0, 1)
