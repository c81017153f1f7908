"""What the network is given, in training and in use."""

import numpy as np

from phonekit import FloatArray, FrameStream

STRIDE = 2
"""The network takes one step for this many frames, and gives an output for each of them."""


def compressed(relative_power: FloatArray) -> FloatArray:
    """Power relative to the speech level, as values of about -1.5 to 3.

    The tenth root is nearly a logarithm, but flattens what lies far below the speech.
    """
    return 5 * ((relative_power + 1e-7) ** 0.1 - 0.5)


def step_times(frame_times: FloatArray) -> FloatArray:
    """The times of the network's steps, for a whole number of them."""
    return np.asarray(frame_times.reshape(-1, STRIDE).mean(axis=1))


def sampled(frames: FrameStream, times: FloatArray) -> FloatArray:
    """Frames interpolated at ascending times. Beyond their ends the outer ones repeat."""
    grid = frames.grid
    positions = np.clip((times - grid.origin) / grid.hop, 0, grid.count - 1)
    before = positions.astype(np.intp)
    rows = frames.chunk(before[0], before[-1] + 2).values
    left = rows[before - before[0]].astype(np.float32, copy=False)
    right = rows.take(before - before[0] + 1, axis=0, mode="clip")
    return np.asarray(left + (right - left) * (positions - before).astype(np.float32)[:, None])
