"""Audio and video files, read by range as mono float32."""

import hashlib
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
import soundfile

from phonekit import Audio, FloatArray, PhonekitError, Recording, digest_of
from phonekit_app.formats.decoder import BLOCK, Decoder, UndecodableError, head
from phonekit_app.formats.libsndfile import Libsndfile

log = logging.getLogger("phonekit")

MIN_RATE, MAX_RATE = 1_000, 768_000
_MPEG = re.compile(rb"ID3|\xff[\xe0-\xff]")
_PROBES = 16  # seconds of a long file in which to look for channels that cancel
_SPEECH_HZ = (150, 5_000)
_CANCELLED = 0.1  # of the power that a mix of unrelated channels would keep
_CONVERT = "To convert it: ffmpeg -i IN OUT.wav"
_COPY_AGAIN = "Copy or download it again."


class AudioFile(Recording):
    """The sound of a file, as a view that holds no samples.

    Args:
        path: An audio or video file. Its content decides the format.
        channel: The channel to take, counted from 1. By default the mean of all.

    >>> AudioFile("a.wav").channels
    1
    """

    def __init__(self, path: str | Path, channel: int | None = None) -> None:
        self.path, self.channel = Path(path), channel
        with self._explained():
            self._decoder = _decoder_of(self.path)
        self.rate, self.channels = self._decoder.rate, self._decoder.channels
        self._check_header()
        if self.mixed:
            self._check_mix()

    @property
    def length(self) -> int:
        return self._decoder.length

    @property
    def mixed(self) -> bool:
        """Whether several channels are averaged, which the user should be told."""
        return self.channel is None and self.channels > 1

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").digest()
        return digest_of(content, self.channel, self.length)

    def read(self, start: int, stop: int) -> FloatArray:
        if start == stop:
            return np.zeros(0, dtype=np.float32)
        parts = [self._mono(block) for block in self._decoded(start, stop)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def peak(self) -> float:
        """Return the largest magnitude. This decodes the whole file, and so finds any damage."""
        return max(float(np.abs(self._mono(b)).max()) for b in self._decoded(0, self.length))

    def _mono(self, block: FloatArray) -> FloatArray:
        if self.mixed:
            return np.asarray(sum(block.T) / np.float32(self.channels))
        return np.ascontiguousarray(block[:, (self.channel or 1) - 1])

    def _decoded(self, start: int, stop: int) -> Iterator[FloatArray]:
        """Yield a range in blocks of shape (frames, channels)."""
        for first in range(start, stop, BLOCK):
            last = min(first + BLOCK, stop)
            with self._explained():
                block = self._decoder.read(first, last)
            if first + len(block) < last:
                raise self._truncated(first + len(block))
            if not np.isfinite(block).all():
                at = (first + np.isfinite(block).all(axis=1).argmin()) / self.rate
                raise self._error(f"has a NaN or infinite sample at {at:.3f} s. Export it anew.")
            yield block

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn a decoder's failure into an error with the cause and the cure."""
        try:
            yield
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror}.") from None
        except UndecodableError as error:
            raise self._undecodable(str(error)) from None

    def _check_header(self) -> None:
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise self._error(
                f"claims a sample rate of {self.rate:,} Hz. Rates from {MIN_RATE:,} to "
                f"{MAX_RATE:,} Hz are read: correct its header."
            )
        if self.channel is not None and not 1 <= self.channel <= self.channels:
            raise self._error(
                f"has no channel {self.channel}. It has {self.channels}, counted from 1."
            )
        if self._decoder.truncated:
            raise self._truncated(self.length)
        if self.length <= 0:
            raise self._error("holds no samples. Record or export it again.")

    def _check_mix(self) -> None:
        step = max(self.rate, self.length // _PROBES)
        ranges = ((at, min(at + self.rate, self.length)) for at in range(0, self.length, step))
        probes = np.concatenate([block for each in ranges for block in self._decoded(*each)])
        if _cancels(probes, self.rate):
            raise self._error(
                "has channels that cancel when they are mixed. Choose one with --channel 1."
            )

    def _undecodable(self, reason: str) -> PhonekitError:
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


def _decoder_of(path: Path) -> Decoder:
    """Return libsndfile's decoder where it is exact, or else FFmpeg's, which is slow to import."""
    if not _MPEG.match(head(path)):
        with suppress(UndecodableError):
            if (decoder := Libsndfile(path)).knows_length or decoder.truncated:
                return decoder
    from phonekit_app.formats.ffmpeg import Ffmpeg

    return Ffmpeg(path)


def _cancels(sound: FloatArray, rate: int) -> bool:
    """Return whether the mean of (frames, channels) lacks the speech that the channels have.

    Hum that they share survives the mix and would hide the loss. So power is taken in the band
    of speech, both whole and above its steady floor.
    """
    size, channels = min(rate // 10, len(sound)), sound.shape[1]  # whole cycles of 50 and 60 Hz
    windows = sound[: len(sound) // size * size].T.reshape(channels, -1, size)
    low, high = (hz * size // rate for hz in _SPEECH_HZ)
    spectra = np.fft.rfft(windows)[..., low:high].astype(np.complex128)
    apart = (np.abs(spectra) ** 2).sum(axis=2).mean(axis=0)
    mixed = (np.abs(spectra.mean(axis=0)) ** 2).sum(axis=1) * channels
    if mixed.sum() < _CANCELLED * apart.sum():
        return True
    floor = np.argsort(apart)[len(apart) // 10]
    changing = (apart - apart[floor]).mean()
    return bool(
        changing > _CANCELLED * apart[floor]
        and (mixed - mixed[floor]).mean() < _CANCELLED * changing
    )


@runtime_checkable
class _View(Protocol):
    """A recording that is made from one other, as resampled and filtered ones are."""

    source: Recording


def is_whole_file(audio: Recording) -> bool:
    """Return whether a recording is a whole file, however it is resampled or filtered."""
    if isinstance(audio, _View) and audio.source.duration == audio.duration:
        return is_whole_file(audio.source)
    return isinstance(audio, AudioFile)


def write_audio(path: Path, audio: Recording) -> None:
    """Write a recording as 16-bit WAV, block by block."""
    with (
        path.open("wb") as stream,
        soundfile.SoundFile(stream, "w", audio.rate, 1, format="WAV") as file,
    ):
        for block in audio.blocks():
            file.write(block.samples)


def read_audio(path: str | Path, *, rate: int | None = None, channel: int | None = None) -> Audio:
    """Return a whole file as mono float32. See `phonekit.read_audio`."""
    file = AudioFile(path, channel)
    if file.mixed:
        log.warning("%s: its %d channels are mixed down to one.", path, file.channels)
    return file.at(rate).loaded()
