"""Phones with their feature vectors, which the Gaussian models learn from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from phonekit import FloatArray, FrameStream, IntArray
from phonekit_segmenters.alignment.segment import Segment
from phonekit_segmenters.phonetics import Unit


class Tokens(NamedTuple):
    """Phones end to end: `lengths` of the `rows` (frames, dimensions) are each unit's."""

    units: list[Unit]
    rows: FloatArray
    lengths: IntArray
    hop: float

    @classmethod
    def cut(cls, frames: FrameStream, segments: Sequence[Segment]) -> Self:
        """Return the frames of some of a recording's segments."""
        starts, ends = np.array([(each.start, each.end) for each in segments]).T
        firsts, lengths = frames.grid.ranges(starts, ends)
        spans = zip(firsts.tolist(), (firsts + lengths).tolist(), strict=True)
        rows = np.concatenate([frames.read(first, stop) for first, stop in spans])
        return cls([each.unit for each in segments], rows, lengths, frames.grid.hop)

    @classmethod
    def joined(cls, parts: Sequence["Tokens"]) -> Self:
        """Return the tokens of several recordings."""
        return cls(
            [unit for part in parts for unit in part.units],
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.lengths for part in parts]),
            parts[0].hop,
        )
