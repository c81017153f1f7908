"""The steps that give frames: front ends, from audio, and transforms, from frames."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Interval

from phonekit.data import Array, FloatArray, Frames, FrameStream, Grid
from phonekit.data.audio import BLOCK_SECONDS, Audio, Recording, checked_audio, to_samples
from phonekit.data.frames import BlockStream
from phonekit.errors import PhonekitError
from phonekit.kinds.step import Step

WindowMs = Annotated[float, Interval(ge=1, le=1000), "The length of a frame."]
"""The type of a setting for a frame's length in ms."""
HopMs = Annotated[float, Interval(ge=0.5, le=1000), "The time from one frame to the next."]
"""The type of a setting for the hop between frames in ms."""


class FrontEnd(Step):
    """A step from audio to frames. Define `compute`; for chunking, also `grid` and `context_ms`.

    >>> class Level(FrontEnd):
    ...     def compute(self, chunk):
    ...         grid = Grid(1, chunk.duration, chunk.duration, chunk.duration / 2)
    ...         return Frames(np.abs(chunk.samples).max().reshape(1, 1), grid)
    >>> Level()(Audio([0.25, -0.5], 8000)).values.tolist()
    [[0.5]]
    """

    rate: ClassVar[int | None] = None
    """The one sample rate that it works at, if any. Audio is resampled for it."""
    block_seconds: ClassVar[float] = BLOCK_SECONDS

    @property
    def context_ms(self) -> float | None:
        """How far beyond its own window a frame depends on the input; None for all of it."""
        return None

    def compute(self, chunk: Audio) -> Frames:
        """Return the chunk's frames, with times counted from the chunk's start."""
        raise NotImplementedError

    @property
    def knows_grid(self) -> bool:
        """Whether `grid` answers without computing the frames."""
        return type(self).grid is not FrontEnd.grid

    def grid(self, audio: Recording) -> Grid:
        """Return where the frames of this audio lie. The hop is a whole number of samples."""
        return self(audio).grid

    def stream(self, audio: Recording) -> FrameStream:
        """Return the frames, computed block by block as they are read."""
        audio = checked_audio(audio).at(self.rate)
        if audio.duration <= self.block_seconds or self.context_ms is None or not self.knows_grid:
            return self._computed(audio.loaded())
        grid = self.grid(audio)
        margin = math.ceil((self.context_ms / 1000 + grid.window) / grid.hop)
        return BlockStream(grid, self.block_seconds, partial(self._block, audio, grid, margin))

    def __call__(self, audio: Recording) -> Frames:
        return self.stream(audio).loaded()

    def _block(self, audio: Recording, grid: Grid, margin: int, start: int, stop: int) -> Array:
        hop, first = to_samples(grid.hop, audio.rate), max(start - margin, 0)
        frames = self._computed(audio.chunk(first * hop, (stop + margin) * hop))
        return frames.values[start - first : stop - first]

    def _computed(self, chunk: Audio) -> Frames:
        with self.blamed():
            frames = self.compute(chunk)
            values = self.checked(frames.values, rows=frames.grid.count, ndim=2)
        return frames if values is frames.values else Frames(values, frames.grid)


class Framewise(FrontEnd):
    """A front end whose every frame depends on one window of samples. Define `measure`.

    The first window starts at the first sample, and the last is filled up with zeros.

    >>> class Peak(Framewise):
    ...     def measure(self, windows, rate):
    ...         return windows.max(axis=1, keepdims=True)
    >>> Peak(window_ms=1, hop_ms=1)(Audio([0, 0.5, 1, 0.25], 2000)).values.tolist()
    [[0.5], [1.0]]
    """

    window_ms: WindowMs = 25.0
    hop_ms: HopMs = 10.0

    @property
    def context_ms(self) -> float | None:
        return 0.0

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        """Return (frames, dimensions) for read-only (frames, samples) windows at `rate` Hz."""
        raise NotImplementedError

    def grid(self, audio: Recording) -> Grid:
        audio = audio.at(self.rate)
        return _framing(self.window_ms, self.hop_ms, audio.rate, audio.length)[0]

    def compute(self, chunk: Audio) -> Frames:
        grid, hop, window = _framing(self.window_ms, self.hop_ms, chunk.rate, chunk.length)
        padded = np.concatenate([chunk.samples, np.zeros(hop + window, np.float32)])
        shape, strides = (grid.count, window), (hop * padded.itemsize, padded.itemsize)
        windows = np.ndarray(shape, padded.dtype, padded.data.toreadonly(), strides=strides)
        return Frames(self.measure(windows, chunk.rate), grid)


def _framing(window_ms: float, hop_ms: float, rate: int, length: int) -> tuple[Grid, int, int]:
    """Return the grid, with its hop and window in samples."""
    hop = max(to_samples(hop_ms / 1000, rate), 1)
    window = max(to_samples(window_ms / 1000, rate), 1)
    count = 1 + max(-(-(length - window) // hop), 0)
    return Grid(count, hop / rate, window / rate, window / rate / 2), hop, window


class Transform(Step):
    """A step from frames to frames on the same grid. Define `compute` or `prepare`.

    One that learns also defines `fit`.

    >>> class Square(Transform):
    ...     def compute(self, chunk):
    ...         return chunk.values**2
    """

    @property
    def context_frames(self) -> int | None:
        """How many frames to each side an output depends on; None for all of them."""
        return None

    @property
    def learns(self) -> bool:
        return type(self).fit is not Transform.fit or bool(self._untrained_transforms())

    def fit(self, values: FloatArray, labels: Array) -> None:
        """Learn from the frames of the training items, each with its item's label.

        `values` is (frames, dimensions). By default it fits the transforms that it holds.
        """
        for part in self._untrained_transforms():
            part.fit(values, labels)

    def _untrained_transforms(self) -> list["Transform"]:
        return [part for _, part in self.parts() if isinstance(part, Transform) and part.learns]

    def compute(self, chunk: Frames) -> FloatArray:
        """Return (frames, dimensions), with a row for each frame of the chunk."""
        raise NotImplementedError

    def prepare(self, whole: FrameStream) -> Callable[[Frames], FloatArray]:
        """Return the function that computes this recording's chunks.

        A step that needs whole-file statistics gathers them here, from `whole.blocks()`.
        """
        return self.compute

    def stream(self, frames: FrameStream) -> FrameStream:
        """Return the output, computed block by block as it is read."""
        if not isinstance(frames, FrameStream):
            raise PhonekitError(f"The {self.title} takes the frames that a front end gives.")
        grid, margin = frames.grid, self.context_frames
        whole = margin is None or grid.count * grid.hop <= BLOCK_SECONDS
        source = frames.loaded() if whole else frames
        with self.blamed():
            compute = self.prepare(source)

        def block(start: int, stop: int) -> FloatArray:
            first = max(start - (margin or 0), 0)
            chunk = source.chunk(first, stop + (margin or 0))
            with self.blamed():
                values = self.checked(compute(chunk), rows=chunk.grid.count, ndim=2)
            return values[start - first : stop - first]

        if whole:
            return Frames(block(0, grid.count), grid)
        return BlockStream(grid, BLOCK_SECONDS, block)

    def __call__(self, frames: FrameStream) -> Frames:
        return self.stream(frames).loaded()
