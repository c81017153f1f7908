"""Each frame joined with its neighbours."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray, Frames, Transform


def spliced(values: FloatArray, *, frames: int, step: int) -> FloatArray:
    """Return each row joined with `frames` neighbours to each side, which are `step` apart.

    (count, d) -> (count, (2 * frames + 1) * d), earliest first. The first and last rows repeat.
    """
    rows = np.arange(len(values))[:, None] + step * np.arange(-frames, frames + 1)
    return values.take(rows, axis=0, mode="clip").reshape(len(values), -1)


class Context(Transform):
    """Join each frame with its neighbours on both sides."""

    frames: Annotated[int, Interval(ge=0, le=100), "The neighbours to each side."] = 2
    step: Annotated[int, Interval(ge=1, le=100), "The frames from one neighbour to the next."] = 1

    @property
    def context_frames(self) -> int:
        return self.frames * self.step

    def compute(self, chunk: Frames) -> FloatArray:
        return spliced(chunk.values, frames=self.frames, step=self.step)
