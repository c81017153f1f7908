"""WAV, FLAC, SPHERE, AIFF, Ogg and the like, decoded by libsndfile."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from phonekit import FloatArray
from phonekit_app.formats.decoder import BLOCK, UndecodableError, head

_RUN_UP_SECONDS = 1  # after which a lossy decoder has the state it would have had anyway
_LONGEST_OGG_PAGE = 1 << 20
_ID3_BYTES = 128  # of a closing tag
_UNKNOWN_SIZE = 0x7FFF0000  # from here up are the marks of recorders that write to a pipe
_UNKNOWN_FRAMES = (0, 2**63 - 1)
_SIZES = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.M)


class Libsndfile:
    """A `Decoder` that mends libsndfile's inexact seeks, and finds the truncation that it logs."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as sound:
            self.rate, self.channels, self.length = sound.samplerate, sound.channels, sound.frames
            self.truncated = self._is_truncated(sound)
            self.knows_length = sound.frames not in _UNKNOWN_FRAMES and "MPEG" not in sound.subtype

    def read(self, start: int, stop: int) -> FloatArray:
        with self._opened() as sound:
            landing = start if soundfile.SoundFile.seekable(sound) else 0
            if sound.format == "OGG":
                landing -= _RUN_UP_SECONDS * self.rate
            if sound.subtype == "VORBIS":  # a seek into its last page lands in the wrong place
                landing = min(landing, self.length - _LONGEST_OGG_PAGE)
            if landing > 0:
                sound.seek(landing)
            for first in range(max(landing, 0), start, BLOCK):
                sound.read(min(BLOCK, start - first), dtype="float32")
            return np.asarray(sound.read(stop - start, dtype="float32", always_2d=True))

    @contextmanager
    def _opened(self) -> Iterator[soundfile.SoundFile]:
        # By descriptor, so that the content decides the format and any name will do.
        descriptor = os.open(self._path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            with _Sequential(descriptor) as sound:
                yield sound
        except soundfile.LibsndfileError as error:
            raise UndecodableError(error.error_string.rstrip(".")) from None

    def _is_truncated(self, sound: soundfile.SoundFile) -> bool:
        if sound.format == "OGG" and "Junk after the last page" in sound.extra_info:
            with self._path.open("rb") as stream:
                stream.seek(max(self._path.stat().st_size - _ID3_BYTES, 0))
                return stream.read(3) != b"TAG"
        if sound.format == "NIST":
            count = re.search(rb"sample_count -i (\d{1,18})", head(self._path))
            return count is not None and bool(int(count[1]) > sound.frames)
        sizes = [(int(due), int(found)) for due, found in _SIZES.findall(sound.extra_info)]
        return any(
            due > found + 1 and not (_UNKNOWN_SIZE <= due < 2**32 or due >= 2**62)
            for due, found in sizes
        )


class _Sequential(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Deny it, or soundfile would seek after each read, which resets a lossy decoder."""
        return False
