"""What an audio file needs of the library that decodes it."""

from pathlib import Path
from typing import Protocol

from phonekit import FloatArray

BLOCK = 1 << 21
"""The most frames that are decoded at once."""


class UndecodableError(Exception):
    """A library cannot make sound of a file. The message is its reason."""


class Decoder(Protocol):
    """An audio file's sound. It keeps no file open, so that it pickles."""

    rate: int
    channels: int
    length: int
    """The number of frames, each of which has a sample for every channel."""
    truncated: bool
    """Whether the file is shorter than its header says."""

    def read(self, start: int, stop: int) -> FloatArray:
        """Return float32 of shape (frames, channels), with too few frames if the file ends."""


def head(path: Path) -> bytes:
    """Return enough of a file's first bytes to tell its type."""
    with path.open("rb") as stream:
        return stream.read(1024)
