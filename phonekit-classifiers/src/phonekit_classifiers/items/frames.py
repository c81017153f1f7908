"""Single frames, each with the label of the interval that holds its centre."""

from typing import Annotated, ClassVar

import numpy as np

from phonekit import Array, Grid, IntArray, Spans, Tier
from phonekit_classifiers.items.balance import Balanced


def holding_intervals(tier: Tier, grid: Grid) -> IntArray:
    """Return for each frame the index of the interval that holds its centre, or -1."""
    times = grid.times + 1e-9  # a centre on an edge belongs to what starts there
    index = np.searchsorted(tier.starts, times, side="right") - 1
    return np.where(times < np.append(tier.ends, -np.inf)[index], index, -1)


def frame_spans(grid: Grid, frames: IntArray, labels: Array, tags: Array | None = None) -> Spans:
    """Return the frames with these numbers as spans of one hop around their centres."""
    times = grid.times[frames]
    return Spans(times - grid.hop / 2, times + grid.hop / 2, labels, tags)


class LabelledFrames(Balanced):
    """Each frame, with the label of the interval that holds its centre."""

    tokens: ClassVar[bool] = False
    silence: Annotated[bool, "Whether silent frames are items too."] = True

    def select(self, tier: Tier, grid: Grid, *, training: bool) -> Spans:
        index = holding_intervals(tier, grid)
        frames = np.flatnonzero(index >= 0)
        if not self.silence:
            frames = frames[~tier.silent[index[frames]]]
        return frame_spans(grid, frames, np.array(tier.labels, dtype=str)[index[frames]])
