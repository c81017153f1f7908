"""Feature vectors and the time grid they lie on."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phonekit.data.arrays import FloatArray, IntArray, concatenated_ranges
from phonekit.data.audio import BLOCK_SECONDS


@dataclass(frozen=True)
class Grid:
    """`count` frames, `hop` seconds apart and `window` long, the first centred at `origin`."""

    count: int
    hop: float
    window: float
    origin: float

    @property
    def times(self) -> FloatArray:
        """The frames' centres, in seconds."""
        return self.origin + self.hop * np.arange(self.count)

    def part(self, start: int, stop: int) -> "Grid":
        return replace(self, count=stop - start, origin=self.origin + start * self.hop)

    def nearest(self, times: FloatArray) -> IntArray:
        """The frame nearest to each time; the later one on a tie, whatever the rounding."""
        position = np.floor((times - self.origin) / self.hop + 0.5 + 1e-6)
        return np.asarray(np.clip(position, 0, self.count - 1), dtype=np.intp)

    def ranges(self, starts: FloatArray, ends: FloatArray) -> tuple[IntArray, IntArray]:
        """The first frame and the number of frames centred in each span.

        A span that holds no centre gets its nearest frame, so no token is ever empty.
        """
        position = np.ceil((np.array([starts, ends]) - self.origin) / self.hop - 1e-6)
        first, stop = np.clip(position, 0, self.count).astype(np.intp)
        first = np.where(stop > first, first, self.nearest((starts + ends) / 2))
        return first, np.maximum(stop - first, 1)


class FrameStream(ABC):
    """Frames that can be read by range, and may be computed only then."""

    grid: Grid

    @abstractmethod
    def read(self, start: int, stop: int) -> FloatArray:
        """The values of frames `start` to `stop`, for `0 <= start < stop <= grid.count`."""

    @property
    def times(self) -> FloatArray:
        return self.grid.times

    def loaded(self) -> "Frames":
        """All of them, in memory."""
        return self.chunk(0, self.grid.count)

    def chunk(self, start: int, stop: int) -> "Frames":
        """The frames of a range that exist, in memory."""
        start, stop = max(start, 0), min(stop, self.grid.count)
        return Frames(self.read(start, stop), self.grid.part(start, stop))

    def blocks(self) -> Iterator["Frames"]:
        """Consecutive chunks, for a pass over the whole in bounded memory."""
        size = round(BLOCK_SECONDS / self.grid.hop)
        return (self.chunk(start, start + size) for start in range(0, self.grid.count, size))


@dataclass(frozen=True, eq=False)
class Frames(FrameStream):
    """`values` (frames x dimensions) in memory."""

    values: FloatArray
    grid: Grid

    def read(self, start: int, stop: int) -> FloatArray:
        return self.values[start:stop]

    def loaded(self) -> "Frames":
        return self

    def tokens(self, starts: FloatArray, ends: FloatArray) -> tuple[FloatArray, IntArray]:
        """The rows of the spans, end to end, and how many each span has."""
        first, lengths = self.grid.ranges(starts, ends)
        return self.values[concatenated_ranges(first, lengths)], lengths
