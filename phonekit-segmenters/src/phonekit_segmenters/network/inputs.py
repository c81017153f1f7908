"""What the network is given, in training and in use."""

import numpy as np

from phonekit import FloatArray, FrameStream, Grid

STRIDE = 2
"""The network takes one step for this many frames of the spectrogram."""

CONTEXT_STRIDE = 4
"""The acoustic network's wide layers take one step for this many of the others'."""


def compressed(relative_power: FloatArray) -> FloatArray:
    """Return power relative to the speech level as values of about -1.5 to 3.

    The tenth root is nearly a logarithm, but flattens what lies far below the speech.
    """
    return 5 * ((relative_power + 1e-7) ** 0.1 - 0.5)


def graph_inputs(bands: FloatArray, extra: FloatArray | None) -> dict[str, FloatArray]:
    """Return one recording's (time, channels) arrays as the ONNX graph names and shapes them."""
    given = {"bands": bands} if extra is None else {"bands": bands, "extra": extra}
    return {name: np.ascontiguousarray(rows.T)[None, :, None] for name, rows in given.items()}


def step_grid(frames: Grid) -> Grid:
    """Return where the network's steps lie, for the frames of a spectrogram."""
    count, hop, beyond = -(-frames.count // STRIDE), STRIDE * frames.hop, (STRIDE - 1) * frames.hop
    return Grid(count, hop, frames.window + beyond, frames.origin + beyond / 2)


def step_times(frame_times: FloatArray) -> FloatArray:
    """Return the times of the network's steps: (..., frames) -> (..., frames / STRIDE)."""
    return np.asarray(frame_times.reshape(*frame_times.shape[:-1], -1, STRIDE).mean(axis=-1))


def sampled(frames: FrameStream, times: FloatArray) -> FloatArray:
    """Return frames interpolated at ascending times. Beyond their ends the outer ones repeat."""
    grid = frames.grid
    positions = np.clip((times - grid.origin) / grid.hop, 0, grid.count - 1)
    first = int(positions[0])
    return interpolated(frames.chunk(first, int(positions[-1]) + 2).values, positions - first)


def interpolated(rows: FloatArray, positions: FloatArray) -> FloatArray:
    """Return the rows at fractional positions of any shape. The first row follows the last."""
    before = np.floor(positions).astype(np.intp) % len(rows)
    left = rows.take(before, axis=0).astype(np.float32, copy=False)
    result = rows.take(before + 1, axis=0, mode="wrap").astype(np.float32, copy=False)
    result -= left
    result *= (positions % 1).astype(np.float32)[..., None]
    result += left
    return result
