"""Feature vectors and the time grid they lie on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from phonekit.data.arrays import FloatArray, IntArray, concatenated_ranges
from phonekit.data.audio import BLOCK_SECONDS


@dataclass(frozen=True)
class Grid:
    """`count` frames, `hop` seconds apart and `window` long, the first centred at `origin`.

    >>> Grid(3, hop=0.5, window=1.0, origin=0.5).times.tolist()
    [0.5, 1.0, 1.5]
    """

    count: int
    hop: float
    window: float
    origin: float

    @property
    def times(self) -> FloatArray:
        """The frames' centres, in seconds."""
        return self.origin + self.hop * np.arange(self.count)

    def part(self, start: int, stop: int) -> "Grid":
        """Return the grid of frames `start` to `stop`."""
        return replace(self, count=stop - start, origin=self.origin + start * self.hop)

    def nearest(self, times: FloatArray) -> IntArray:
        """Return the index of the frame nearest to each time in seconds; on a tie, the later."""
        position = np.floor((times - self.origin) / self.hop + 0.5 + 1e-6)
        return np.asarray(np.clip(position, 0, self.count - 1), dtype=np.intp)

    def ranges(self, starts: FloatArray, ends: FloatArray) -> tuple[IntArray, IntArray]:
        """Return the first frame and the number of frames centred in each span of seconds.

        A span that holds no centre gets its nearest frame, so no token is ever empty.
        """
        position = np.ceil((np.array([starts, ends]) - self.origin) / self.hop - 1e-6)
        first, stop = np.clip(position, 0, self.count).astype(np.intp)
        first = np.where(stop > first, first, self.nearest((starts + ends) / 2))
        return first, np.maximum(stop - first, 1)


class FrameStream(ABC):
    """Frames on a `grid` that can be read by range, and may be computed only then.

    >>> stream = phonekit.feature("mfcc").stream(phonekit.open_audio("a.wav"))
    >>> len(stream.read(10, 15))
    5
    """

    grid: Grid

    @abstractmethod
    def read(self, start: int, stop: int) -> FloatArray:
        """Return the values of frames `start` to `stop`, for `0 <= start < stop <= count`."""

    @property
    def times(self) -> FloatArray:
        """The frames' centres, in seconds."""
        return self.grid.times

    def loaded(self) -> "Frames":
        """Return all the frames, in memory."""
        return self.chunk(0, self.grid.count)

    def chunk(self, start: int, stop: int) -> "Frames":
        """Return frames `start` to `stop` in memory, without those outside the grid."""
        start, stop = max(start, 0), min(stop, self.grid.count)
        return Frames(self.read(start, stop), self.grid.part(start, stop))

    def blocks(self) -> Iterator["Frames"]:
        """Yield consecutive chunks, for a pass over the whole in bounded memory."""
        size = round(BLOCK_SECONDS / self.grid.hop)
        return (self.chunk(start, start + size) for start in range(0, self.grid.count, size))


@dataclass(frozen=True, eq=False)
class Frames(FrameStream):
    """Feature vectors in memory: `values` is (frames, dimensions), and `grid` gives their times.

    >>> frames = Frames(np.eye(3), Grid(3, hop=1.0, window=1.0, origin=0.5))
    >>> frames.tokens(np.array([0.0, 2.0]), np.array([2.0, 3.0]))[1].tolist()
    [2, 1]
    """

    values: FloatArray
    grid: Grid

    def read(self, start: int, stop: int) -> FloatArray:
        return self.values[start:stop]

    def loaded(self) -> "Frames":
        return self

    def tokens(self, starts: FloatArray, ends: FloatArray) -> tuple[FloatArray, IntArray]:
        """Return the rows of the spans, given in seconds, end to end, and each span's count."""
        first, lengths = self.grid.ranges(starts, ends)
        return self.values[concatenated_ranges(first, lengths)], lengths


class BlockStream(FrameStream):
    """Frames computed in fixed blocks, so that they do not depend on how they are read.

    Args:
        grid: Where the frames lie.
        seconds: The length of a block.
        compute: Returns the values of frames `start` to `stop`.

    >>> stream = BlockStream(Grid(9, 1.0, 1.0, 0.5), 4, lambda a, b: np.arange(a, b)[:, None])
    >>> stream.read(3, 5).tolist()
    [[3.0], [4.0]]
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
