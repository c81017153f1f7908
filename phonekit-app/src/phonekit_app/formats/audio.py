"""Audio files, read by range as mono float32."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile

from phonekit import Audio, FloatArray, PhonekitError, Recording, digest_of
from phonekit_app.formats.libsndfile import BLOCK, Decoder, head

log = logging.getLogger("phonekit")

MIN_RATE, MAX_RATE = 1_000, 768_000
_CANCELLED = 0.01  # a mix with less of its channels' power than this has lost the speech
_PROBES = 16  # seconds of a long file in which to look for that
_MP3_SLACK = 0.01  # an MP3 without a Xing header has only an estimate of its length
_CONVERT = "To convert it: ffmpeg -i IN OUT.wav"
_COPY_AGAIN = "Copy or download it again."


class AudioFile(Recording):
    """One channel of a file, counted from 1, or the mean of all. It holds no samples."""

    def __init__(self, path: str | Path, channel: int | None = None) -> None:
        self.path, self.channel = Path(path), channel
        with self._opened() as sound:
            self.rate, self.channels, self._length = sound.samplerate, sound.channels, sound.frames
            self._check_header(sound)
        if self.mixed:
            self._check_mix()

    @property
    def length(self) -> int:
        return int(self._length)

    @property
    def mixed(self) -> bool:
        """Whether several channels are averaged, which the user should be told."""
        return bool(self.channel is None and self.channels > 1)

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as stream:
            return digest_of(hashlib.file_digest(stream, "sha256").digest(), self.channel)

    def read(self, start: int, stop: int) -> FloatArray:
        if start == stop:
            return np.zeros(0, dtype=np.float32)
        parts = [self._mono(block) for block in self._decoded(start, stop)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def peak(self) -> float:
        """The largest magnitude. This decodes the whole file, and so finds any damage."""
        return max(float(np.abs(self._mono(b)).max()) for b in self._decoded(0, self.length))

    def _mono(self, block: FloatArray) -> FloatArray:
        if self.mixed:
            return np.asarray(block.mean(axis=1))
        return np.ascontiguousarray(block[:, (self.channel or 1) - 1])

    def _decoded(self, start: int, stop: int) -> Iterator[FloatArray]:
        """A range in blocks of (frames, channels)."""
        with self._opened() as sound:
            sound.go_to(start)
            for first in range(start, stop, BLOCK):
                wanted = min(BLOCK, stop - first)
                block = sound.read(wanted, dtype="float32", always_2d=True)
                if short := wanted - len(block):
                    if sound.format != "MP3" or first + len(block) < (1 - _MP3_SLACK) * self.length:
                        raise self._truncated(first + len(block))
                    block = np.pad(block, ((0, short), (0, 0)))
                if not np.isfinite(block).all():
                    at = (first + np.isfinite(block).all(axis=1).argmin()) / self.rate
                    raise self._error(
                        f"has a NaN or infinite sample at {at:.3f} s. Export it anew."
                    )
                yield block
            if stop == self.length and sound.stopped_early():
                raise self._error(
                    f"is an MP3 whose length is stated wrongly or not at all. {_CONVERT}"
                )

    @contextmanager
    def _opened(self) -> Iterator[Decoder]:
        try:
            with Decoder(self.path) as sound:
                yield sound
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror}.") from None
        except soundfile.LibsndfileError as error:
            raise self._undecodable(error.error_string.rstrip(".")) from None

    def _check_header(self, sound: Decoder) -> None:
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise self._error(
                f"claims a sample rate of {self.rate:,} Hz. Rates from {MIN_RATE:,} to "
                f"{MAX_RATE:,} Hz are read: correct its header."
            )
        if self.channel is not None and not 1 <= self.channel <= self.channels:
            raise self._error(
                f"has no channel {self.channel}. It has {self.channels}, counted from 1."
            )
        if sound.is_truncated(self.path):
            raise self._truncated(self.length)
        if not self.length:
            raise self._error("holds no samples. Record or export it again.")

    def _check_mix(self) -> None:
        step = max(self.rate, self.length // _PROBES)
        mixed = apart = 0.0
        for start in range(0, self.length, step):
            for block in self._decoded(start, min(start + self.rate, self.length)):
                mixed += float(self._mono(block).var(dtype=np.float64))
                apart += float(block.var(axis=0, dtype=np.float64).mean())
        if mixed * self.channels < _CANCELLED * apart:
            raise self._error(
                "has channels that cancel when they are mixed. Choose one with --channel 1."
            )

    def _undecodable(self, reason: str) -> PhonekitError:
        if self.path.is_dir():
            return self._error("is a folder, not an audio file.")
        start = head(self.path)
        if not start:
            return self._error(f"is empty. {_COPY_AGAIN}")
        if start.startswith(b"NIST_1A") and b"shorten" in start:
            return self._error(
                "is SPHERE compressed with shorten. Unpack it with: sph2pipe -f wav IN OUT.wav"
            )
        if start.startswith(b"version https://git-lfs"):
            return self._error("is a Git LFS pointer, not audio. Fetch it with: git lfs pull")
        return self._error(
            f"is damaged, truncated or not audio that phonekit reads ({reason}). "
            f"{_COPY_AGAIN} {_CONVERT}"
        )

    def _truncated(self, length: int) -> PhonekitError:
        return self._error(
            f"is truncated: it breaks off at {length / self.rate:.3f} s. {_COPY_AGAIN}"
        )

    def _error(self, what: str) -> PhonekitError:
        return PhonekitError(f"{self.path} {what}")


def is_whole_file(audio: Recording) -> bool:
    """Whether a recording is a file from start to end, however it is resampled or filtered."""
    source = getattr(audio, "source", None)
    if isinstance(source, Recording) and source.duration == audio.duration:
        return is_whole_file(source)
    return isinstance(audio, AudioFile)


def write_audio(path: Path, audio: Recording) -> None:
    """As 16-bit WAV, block by block."""
    with (
        path.open("wb") as stream,
        soundfile.SoundFile(stream, "w", audio.rate, 1, format="WAV") as file,
    ):
        for block in audio.blocks():
            file.write(block.samples)


def read_audio(path: str | Path, *, rate: int | None = None, channel: int | None = None) -> Audio:
    """A whole file as mono float32, at its own rate or at `rate`. Channels count from 1."""
    file = AudioFile(path, channel)
    if file.mixed:
        log.warning("%s: its %d channels are mixed down to one.", path, file.channels)
    return file.at(rate).loaded()
