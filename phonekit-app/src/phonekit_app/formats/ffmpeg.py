"""MP3, M4A, WMA, the sound of a video and files of unknown length, decoded by FFmpeg."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np

from phonekit import FloatArray
from phonekit_app.formats import mp3
from phonekit_app.formats.decoder import UndecodableError, head

_BARE = ("mp3", "aac", "amr")  # frames with no container, which can be read from any of them
_CONTAINERS = ("mov", "matroska", "asf", "avi", "mpegts", "wav", "flac", "caf")
# No playlist is among the formats, and no file may open another file or a URL.
_CONFINED = {"format_whitelist": ",".join(_BARE + _CONTAINERS), "protocol_whitelist": "none"}
_WMA = ("wmav1", "wmav2")
_RUN_UP_SECONDS = 0.5  # after which a decoder has the state that it would have had anyway
_PART_RUN_UPS, _MOST_PARTS = 20, 1_000  # a part lasts 10 s, or more in a file of many hours
_GAP_SECONDS = (0.04, 600)  # a shorter one is the clock's jitter, and a longer one its fault
_MISSING_SECONDS = 0.2  # of the stated length, from which a file counts as truncated


class _Part(NamedTuple):
    """A stretch that is decoded on its own. A key is a packet's byte, or its time stamp."""

    start: int
    key: int = 0
    run_up_key: int = 0


class Ffmpeg:
    """A `Decoder` on the time line that a player shows or, for an MP3, that Praat shows.

    Time stamps are too coarse for exact ranges, and stated lengths are often guesses, so the
    samples are counted once. AAC fills some bands with random noise, so a file is always decoded
    in the same parts, and any range equals that stretch of the whole.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        # Only a WAV that does not state its length comes here.
        self._options = {"ignore_length": "1"} if head(path)[8:12] == b"WAVE" else {}
        with self._opened() as (container, stream):
            codec = stream.codec_context
            self.rate, self.channels, size = codec.rate, codec.channels, codec.frame_size
            self._bare = container.format.name if container.format.name in _BARE else None
            self._origin = (container.start_time or 0) / av.time_base
            self._tick = float(stream.time_base) * self.rate
            self._parts, end, last = self._index(container.demux(stream), size)
        with self._opened() as (container, stream):
            packets = container.demux(stream)
            first, stated = next(packets), _stated_seconds(container, stream)
            if self._bare == "mp3":
                header, frames = mp3.has_header(path, first.pos), -(-end // size)
                lost = mp3.lost_frames(map(bytes, chain([first], packets)))
                closing = path.stat().st_size - last.pos - last.size
                self._delay, self.length = mp3.praat_span(header, lost, frames, size, closing)
                stated = stated if header else 0
            else:
                self._delay = _unstated_delay(container, stream.codec_context, first)
                self.length = end - self._delay
        self.truncated = end < (stated - _MISSING_SECONDS) * self.rate

    def read(self, start: int, stop: int) -> FloatArray:
        start, stop = start + self._delay, stop + self._delay
        sound = np.zeros((self.channels, stop - start), dtype=np.float32)
        at, number = start, max(bisect_right(self._parts, (start + 1,)) - 1, 0)
        while at < stop:
            part, number = self._parts[number], number + 1
            end = min(stop, self._parts[number].start) if number < len(self._parts) else stop
            self._fill(sound[:, at - start : end - start], at, part)
            at = end
        return sound.T

    @contextmanager
    def _opened(self, byte: int = 0) -> Iterator[tuple[Any, Any]]:
        """Yield the container and its first audio stream. A bare one may start at any frame."""
        options = _CONFINED | self._options | {"skip_initial_bytes": str(byte)}
        kind = self._bare if byte else None
        try:
            with (
                self._path.open("rb") as file,
                av.open(file, "r", format=kind, container_options=options) as container,
            ):
                streams = [each for each in container.streams.audio if each.codec_context]
                if not streams or not streams[0].codec_context.rate:
                    raise UndecodableError("it has no sound track")
                if container.format.name == "mp3" or streams[0].codec_context.name in _WMA:
                    streams[0].codec_context.options = {"flags2": "+skip_manual"}  # we cut it
                yield container, streams[0]
        except av.FFmpegError as error:
            raise UndecodableError(error.strerror) from None

    def _index(self, packets: Iterator[Any], frame_size: int) -> tuple[list[_Part], int, Any]:
        """Return the parts, the frame at which the sound ends, and the last packet."""
        marks: list[tuple[int, int]] = []
        position, end, steady, last = None, 0, False, None
        for packet in packets:
            position, last = self._placed(packet, position), packet if packet.size else last
            due = not marks or position >= marks[-1][0] + _RUN_UP_SECONDS * self.rate
            if due and packet.size and (key := self._key(packet)) is not None:
                marks.append((position, key))
            if steady and packet.size:  # all frames are as long, so no more need be decoded
                stated = round((packet.duration or 0) * self._tick) or frame_size
                end, position = position + min(frame_size, stated), position + frame_size
            elif count := sum(frame.samples for frame in self._decoded(packet)):
                end = position = position + count
                steady = count == frame_size
        if not end:
            raise UndecodableError("it holds no samples")
        step = max(_PART_RUN_UPS, len(marks) // _MOST_PARTS)
        parts = [_Part(*marks[n], marks[n - 1][1]) for n in range(step, len(marks), step)]
        return [_Part(0), *parts], end, last

    def _fill(self, sound: FloatArray, start: int, part: _Part) -> None:
        """Decode the frames from `start` on, which lie in one part, into (channels, frames)."""
        with self._opened(part.run_up_key if self._bare else 0) as (container, stream):
            packets, position = container.demux(stream), part.start or None
            if part.start:
                if not self._bare:
                    container.seek(part.run_up_key, stream=stream)
                packets = dropwhile(lambda each: self._passed_over(each, part.key), packets)
                if (first := next(packets, None)) is None or self._key(first) != part.key:
                    raise UndecodableError("its time stamps are out of order")
                packets = chain([first], packets)
            as_float: Any = av.AudioResampler("fltp")
            for packet in packets:
                position = self._placed(packet, position)
                for frame in self._decoded(packet):
                    at, position = position - start, position + frame.samples
                    low, high = max(at, 0), min(at + frame.samples, sound.shape[1])
                    if low < high:
                        (floats,) = as_float.resample(frame)
                        for row, plane in zip(sound, floats.planes, strict=False):
                            samples = np.frombuffer(plane, np.float32, frame.samples)
                            row[low:high] = samples[low - at : high - at]
                if position >= start + sound.shape[1]:
                    break

    def _passed_over(self, packet: Any, key: int) -> bool:
        """Return whether a packet comes before a key. If so, it is decoded as a run-up."""
        if (own := self._key(packet)) is not None and own >= key:
            return False
        self._decoded(packet)
        return True

    def _key(self, packet: Any) -> int | None:
        key: int | None = packet.pos if self._bare else packet.pts
        return key

    def _placed(self, packet: Any, position: int | None) -> int:
        """Return where a packet starts: at `position`, unless its time stamp shows a gap."""
        if self._bare or packet.pts is None:
            return position or 0
        stamped: int = round(packet.pts * self._tick - self._origin * self.rate)
        gap = (stamped - (position or 0)) / self.rate
        least = 0 if position is None else _GAP_SECONDS[0]
        return stamped if least < gap < _GAP_SECONDS[1] else position or 0

    def _decoded(self, packet: Any) -> list[Any]:
        try:
            frames: list[Any] = packet.decode()
        except av.InvalidDataError:
            if not (codec := packet.stream.codec_context).name.startswith("mp3"):
                raise
            # Tags and cuts leave many an MP3 with a bad frame, which players pass over.
            silence = np.zeros((self.channels, codec.frame_size), dtype=np.float32)
            frames = [av.AudioFrame.from_ndarray(silence, "fltp", codec.layout.name)]
            frames[0].rate = self.rate
        for frame in frames:
            if (frame.rate, frame.layout.nb_channels) != (self.rate, self.channels):
                raise UndecodableError("its sample rate or its channels change on the way")
        return frames


def _stated_seconds(container: Any, stream: Any) -> float:
    """Return how long the header says that the sound is, or 0 where that may be a guess."""
    if container.format.name.startswith(("mov", "mp3")):
        return float((stream.duration or 0) * stream.time_base)
    alone = container.format.name.startswith(("matroska", "asf")) and len(container.streams) == 1
    return float((container.duration or 0) / av.time_base) if alone else 0


def _unstated_delay(container: Any, codec: Any, first: Any) -> int:
    """Return the samples of an encoder's delay where the file has no way to state it."""
    if container.format.name == "aac":
        return int(codec.frame_size)  # the least that an encoder can have
    if codec.name in _WMA:  # FFmpeg's encoder has half the delay that its decoder expects
        frames = 1 if container.metadata.get("encoder", "").startswith("Lavf") else 2
        return frames * sum(int(frame.samples) for frame in first.decode()[:1])
    return 0
