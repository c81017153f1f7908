"""The front end that joins several chains' frames."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from annotated_types import MinLen

from phonekit import (
    BLOCK_SECONDS,
    BlockStream,
    Chain,
    FloatArray,
    Frames,
    FrameStream,
    FrontEnd,
    Grid,
    Recording,
)


class Stack(FrontEnd):
    """Chains side by side, on the first one's grid. The others give their nearest frames."""

    chains: Annotated[Sequence[Chain], MinLen(1), "The chains; `stack: [...]` lists them."]

    def grid(self, audio: Recording) -> Grid:
        return self.chains[0].grid(audio)

    def stream(self, audio: Recording) -> FrameStream:
        return _side_by_side([chain.stream(audio) for chain in self.chains])

    def __call__(self, audio: Recording) -> Frames:
        return _side_by_side([chain(audio) for chain in self.chains]).loaded()


def _side_by_side(streams: Sequence[FrameStream]) -> FrameStream:
    grid = streams[0].grid

    def block(start: int, stop: int) -> FloatArray:
        times, columns = grid.part(start, stop).times, []
        for stream in streams:
            rows = stream.grid.nearest(times)
            columns.append(stream.read(int(rows[0]), int(rows[-1]) + 1)[rows - rows[0]])
        return np.hstack(columns)

    return BlockStream(grid, BLOCK_SECONDS, block)
