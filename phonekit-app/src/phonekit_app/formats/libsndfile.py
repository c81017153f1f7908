"""libsndfile, with its lapses mended: inexact seeks, and truncation that it only logs."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import soundfile

BLOCK = 1 << 20
"""Frames decoded at once."""

_RUN_UP_SECONDS = 1  # after which a lossy decoder has the state it would have had anyway
_LONGEST_OGG_PAGE = 1 << 20
_ID3_BYTES, _TAG_BYTES = 128, 4096  # a closing ID3 tag, and room for any other
_UNKNOWN_SIZES = range(0x7FFF0000, 1 << 32)  # the marks of recorders that write to a pipe
_SIZES = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.M)
_stderr_lock = threading.Lock()


class Decoder(soundfile.SoundFile):  # type: ignore[misc]
    def __init__(self, path: Path) -> None:
        # By descriptor, so that the content decides the format and any name will do.
        super().__init__(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)))

    def seekable(self) -> bool:
        """Otherwise soundfile seeks after each read, which resets a lossy decoder."""
        return False

    def go_to(self, start: int) -> None:
        """Seek, so that what follows is what reading from the beginning would give."""
        landing = start if super().seekable() else 0
        if self.format in ("OGG", "MP3"):
            landing -= _RUN_UP_SECONDS * self.samplerate
        if self.subtype == "VORBIS":  # a seek into its last page lands in the wrong place
            landing = min(landing, self.frames - _LONGEST_OGG_PAGE)
        with _stderr_muted() if self.format == "MP3" and landing > 0 else nullcontext():
            if landing > 0:
                self.seek(landing)
            for first in range(max(landing, 0), start, BLOCK):
                self.read(min(BLOCK, start - first), dtype="float32")

    def stopped_early(self) -> bool:
        """After the last frame: whether an MP3's length was guessed much too short."""
        position, size = os.lseek(self.name, 0, os.SEEK_CUR), os.fstat(self.name).st_size
        return bool(self.format == "MP3" and position < 0.9 * size - _TAG_BYTES)

    def is_truncated(self, path: Path) -> bool:
        """Whether the file is shorter than its header says. libsndfile reads it as it is."""
        if self.format == "OGG" and "Junk after the last page" in self.extra_info:
            with path.open("rb") as stream:
                stream.seek(max(path.stat().st_size - _ID3_BYTES, 0))
                return stream.read(3) != b"TAG"
        if self.format == "NIST":
            count = re.search(rb"sample_count -i (\d{1,18})", head(path))
            return count is not None and bool(int(count[1]) > self.frames)
        sizes = [(int(due), int(found)) for due, found in _SIZES.findall(self.extra_info)]
        return any(due > found + 1 and due not in _UNKNOWN_SIZES for due, found in sizes)


def head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(1024)


@contextmanager
def _stderr_muted() -> Iterator[None]:
    """After any seek, mpg123 prints errors about the frames that it was bound to lack."""
    with _stderr_lock, Path(os.devnull).open("wb") as nowhere:
        saved = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
