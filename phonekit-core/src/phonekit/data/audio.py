"""Mono audio: in memory, or as a lazy view that is read by range."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from phonekit.data.arrays import FloatArray
from phonekit.data.digests import digest_of
from phonekit.errors import PhonekitError

BLOCK_SECONDS = 30.0
"""Audio longer than this is worked through in blocks of this length."""


def to_samples(seconds: float, rate: int) -> int:
    """Return `seconds` as whole samples at `rate` Hz, with halves rounded up.

    >>> to_samples(0.01, 22_050)
    221
    """
    return math.floor(seconds * rate + 0.5)


class Recording(ABC):
    """Mono audio at `rate` Hz that can be read by range.

    Files, excerpts and processed audio are views that hold no samples, so they pickle cheaply.
    A subclass sets `rate` and defines `length`, `digest` and `read`.

    >>> Audio(np.zeros(8000), 8000).excerpt(0.25, 0.75).at(16_000).length
    8000
    """

    rate: int

    @property
    @abstractmethod
    def length(self) -> int:
        """The number of samples."""

    @property
    @abstractmethod
    def digest(self) -> str:
        """A hash of the content: equal digests mean equal samples."""

    @abstractmethod
    def read(self, start: int, stop: int) -> FloatArray:
        """Return samples `start` to `stop` as float32, for `0 <= start <= stop <= length`."""

    @property
    def duration(self) -> float:
        """The length in seconds."""
        return self.length / self.rate

    def loaded(self) -> "Audio":
        """Return all of it, in memory."""
        return self.chunk(0, self.length)

    def chunk(self, start: int, stop: int) -> "Audio":
        """Return samples `start` to `stop` in memory, without those outside the recording."""
        start, stop = max(start, 0), min(stop, self.length)
        return Audio(self.read(start, stop), self.rate, offset=start)

    def blocks(self) -> Iterator["Audio"]:
        """Yield consecutive chunks, for a pass over the whole in bounded memory."""
        size = to_samples(BLOCK_SECONDS, self.rate)
        return (self.chunk(start, start + size) for start in range(0, self.length, size))

    def at(self, rate: int | None) -> "Recording":
        """Return a view at another sample rate in Hz; `None` keeps this one."""
        return self if rate is None or rate == self.rate else Resampled(self, rate)

    def excerpt(self, start: float, end: float) -> "Recording":
        """Return a view from `start` to `end` seconds, whose own time starts at zero."""
        first, stop = (min(max(to_samples(t, self.rate), 0), self.length) for t in (start, end))
        return Excerpt(self, first, stop)


@dataclass(frozen=True, eq=False)
class Audio(Recording):
    """Mono samples in memory.

    Args:
        samples: Floats from -1 to 1. Integers of 8, 16 or 32 bits are scaled to that range.
        rate: The sample rate in Hz.
        offset: For a chunk of a longer recording, the index there of its first sample.

    >>> Audio(np.array([0, 16384], dtype=np.int16), 16_000).samples.tolist()
    [0.0, 0.5]
    """

    samples: FloatArray
    rate: int
    offset: int = 0

    def __post_init__(self) -> None:
        samples = _as_float(self.samples)
        if samples.ndim != 1:
            raise PhonekitError(
                f"Audio takes one channel, not an array of shape {samples.shape}. "
                "Pick a channel or average them."
            )
        if self.rate <= 0:
            raise PhonekitError(f"A sample rate must be positive, not {self.rate}.")
        object.__setattr__(self, "samples", samples)

    @property
    def length(self) -> int:
        return len(self.samples)

    @property
    def digest(self) -> str:
        return digest_of(
            hashlib.sha256(np.ascontiguousarray(self.samples).data).digest(), self.rate
        )

    def read(self, start: int, stop: int) -> FloatArray:
        return self.samples[start:stop]

    def loaded(self) -> "Audio":
        return super().loaded() if self.offset else self


def _as_float(samples: Any) -> FloatArray:
    """Return the samples as float32, with an integer array's full scale brought to ±1."""
    array = np.asarray(samples)
    if array.dtype.kind not in "iu" or not array.any():
        return np.asarray(array, dtype=np.float32)
    if array.itemsize > 4:  # no sound format has these, so they tell no scale
        raise PhonekitError(
            "Audio takes floats from -1 to 1, or integers of 8, 16 or 32 bits, not of 64. "
            "Divide them by their full scale, or give them their real type, such as int16."
        )
    full_scale = 2.0 ** (8 * array.itemsize - 1)
    zero = full_scale if array.dtype.kind == "u" else 0.0
    return np.asarray((array - zero) / full_scale, dtype=np.float32)


def checked_audio(audio: object) -> Recording:
    """Return `audio`, or explain the mistake if it is an array or a path."""
    if not isinstance(audio, Recording):
        raise PhonekitError(
            f"Expected audio, not {type(audio).__name__}. "
            "Use phonekit.read_audio(path) or phonekit.Audio(samples, rate)."
        )
    return audio


class Excerpt(Recording):
    """Samples `start` to `stop` of another recording."""

    def __init__(self, source: Recording, start: int, stop: int) -> None:
        self.source, self.start, self.stop, self.rate = source, start, stop, source.rate

    @property
    def length(self) -> int:
        return self.stop - self.start

    @property
    def digest(self) -> str:
        return digest_of(self.source.digest, self.start, self.stop)

    def read(self, start: int, stop: int) -> FloatArray:
        return self.source.read(self.start + start, self.start + stop)


class Resampled(Recording):
    """Another recording at another rate."""

    _MARGIN_SECONDS = 0.1  # well past the reach of soxr's filter

    def __init__(self, source: Recording, rate: int) -> None:
        self.source, self.rate = source, rate

    @property
    def length(self) -> int:
        return to_samples(self.source.duration, self.rate)

    @property
    def duration(self) -> float:
        return self.source.duration

    @property
    def digest(self) -> str:
        return digest_of(self.source.digest, self.rate)

    def read(self, start: int, stop: int) -> FloatArray:
        import soxr

        # The two sample grids coincide once a period. A chunk that starts there is resampled
        # to the same instants as the whole file, so nothing drifts.
        periods = math.gcd(self.rate, self.source.rate)
        theirs, ours = self.source.rate // periods, self.rate // periods
        margin = to_samples(self._MARGIN_SECONDS, self.rate)
        first, last = max(start - margin, 0) // ours, -(-(stop + margin) // ours)
        chunk = self.source.chunk(first * theirs, last * theirs)
        samples = soxr.resample(chunk.samples, chunk.rate, self.rate)
        samples = samples[start - first * ours : stop - first * ours]
        short = stop - start - len(samples)
        return np.asarray(np.pad(samples, (0, short)) if short else samples)
