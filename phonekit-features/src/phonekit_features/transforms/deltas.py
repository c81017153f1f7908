"""Velocity and acceleration by linear regression (Furui, 1986)."""

from typing import Annotated

import numpy as np
from annotated_types import Interval, MinLen

from phonekit import FloatArray, Frames, Transform

Width = Annotated[int, Interval(ge=1, le=50)]


def delta(values: FloatArray, *, width: int) -> FloatArray:
    """Return each column's slope per frame, by regression over `width` frames to each side.

    The first and last frames are repeated.

    >>> delta(np.array([0.0, 1.0, 2.0, 3.0]), width=1)
    array([0.5, 1. , 1. , 0.5])
    """
    count = len(values)
    padded = values.take(np.arange(-width, count + width), axis=0, mode="clip")
    slope = np.zeros_like(values)
    for k in range(1, width + 1):
        slope += k * (padded[width + k :][:count] - padded[width - k :][:count])
    return slope / (2 * sum(k * k for k in range(1, width + 1)))


class Deltas(Transform):
    """Append time derivatives."""

    order: Annotated[int, Interval(ge=0, le=4), "How many: 1 appends Δ, 2 appends Δ and ΔΔ."] = 1
    width: Annotated[
        Width | Annotated[list[Width], MinLen(1)],
        "The frames to each side of a regression. In a list, the last serves for the rest.",
    ] = 2

    @property
    def _widths(self) -> list[int]:
        given = [self.width] if isinstance(self.width, int) else self.width
        return (given + given[-1:] * self.order)[: self.order]

    @property
    def context_frames(self) -> int:
        return sum(self._widths)

    def compute(self, chunk: Frames) -> FloatArray:
        columns = [chunk.values]
        for width in self._widths:
            columns.append(delta(columns[-1], width=width))
        return np.hstack(columns)
