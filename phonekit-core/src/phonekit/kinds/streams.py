"""Lazy outputs of feature steps, which keep the memory of long recordings bounded."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from phonekit.data import FloatArray, FrameStream, Grid, digest_of
from phonekit.data.audio import BLOCK_SECONDS, Audio, Recording, to_samples
from phonekit.kinds.identity import identity

if TYPE_CHECKING:
    from phonekit.kinds.feature import SignalStep


class BlockStream(FrameStream):
    """Frames computed in fixed blocks, so that they do not depend on how they are read.

    Args:
        grid: Where the frames lie.
        seconds: The length of a block.
        compute: Returns the values of frames `start` to `stop`.
    """

    def __init__(self, grid: Grid, seconds: float, compute: Callable[[int, int], FloatArray]):
        self.grid = grid
        self._size = size = round(seconds / grid.hop)

        # A reader that wants context touches a block and both its neighbours.
        @lru_cache(maxsize=3)
        def block(start: int) -> FloatArray:
            return compute(start, min(start + size, grid.count))

        self._block = block

    def read(self, start: int, stop: int) -> FloatArray:
        firsts = range(start - start % self._size, stop, self._size)
        values = np.empty((stop - start, self._block(firsts[0]).shape[1]), dtype=np.float32)
        for first in firsts:
            part = self._block(first)[max(start - first, 0) : stop - first]
            values[max(first - start, 0) :][: len(part)] = part
        return values


class Processed(Recording):
    """A recording as a signal step gives it."""

    def __init__(self, source: Recording, step: "SignalStep") -> None:
        self.source, self.step, self.rate = source, step, source.rate
        self._compute: Callable[[Audio], FloatArray] | None = None
        self._whole: FloatArray | None = None

    @property
    def length(self) -> int:
        return self.source.length

    @property
    def duration(self) -> float:
        return self.source.duration

    @property
    def digest(self) -> str:
        return digest_of(self.source.digest, identity(self.step))

    def read(self, start: int, stop: int) -> FloatArray:
        if self.duration <= BLOCK_SECONDS:
            # Nothing is kept: a corpus holds thousands of these views.
            return self._all()[start:stop]
        if self.step.context_ms is None:
            if self._whole is None:
                self._whole = self._all()
            return self._whole[start:stop]
        margin = to_samples(self.step.context_ms / 1000, self.rate) + 1
        chunk = self.source.chunk(start - margin, stop + margin)
        with self.step.blamed():
            self._compute = self._compute or self.step.prepare(self.source)
            samples = self.step.checked(self._compute(chunk), rows=chunk.length, ndim=1)
        return samples[start - chunk.offset : stop - chunk.offset]

    def _all(self) -> FloatArray:
        audio = self.source.loaded()
        with self.step.blamed():
            return self.step.checked(self.step.prepare(audio)(audio), rows=audio.length, ndim=1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Processed, (self.source, self.step)
