"""Where Praat puts the sound of an MP3.

Players cut the encoder's delay if a header states it. Praat never looks: it plays the header's
frame as silence, drops the frames that it cannot decode, and cuts a fixed number of samples.
An MP3 is read as Praat reads it, so that a TextGrid fits the sound there.
"""

import re
from collections.abc import Iterable
from pathlib import Path

_PRAAT_CUT = 625  # samples
_LONGEST_FRAME = 1441  # bytes
_GUARD_BYTES = 8  # that must follow a frame for Praat's decoder to take it
# A header's name stands after its frame's first four bytes and side information.
_HEADER = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb].{11,36}?(?:Xing|Info|VBRI)", re.DOTALL)


def has_header(path: Path, sound_starts: int) -> bool:
    """Return whether a Xing, Info or VBRI frame, which states the length, ends at a byte."""
    with path.open("rb") as file:
        file.seek(first := max(sound_starts - _LONGEST_FRAME, 0))
        return bool(_HEADER.search(file.read(sound_starts - first)))


def praat_span(
    header: bool, lost: int, frames: int, frame_samples: int, closing_bytes: int
) -> tuple[int, int]:
    """Return the decoded sample at Praat's time zero, which may be negative, and Praat's length.

    Args:
        header: Whether the file `has_header`, which other decoders pass over.
        lost: The number of `lost_frames`.
        frames: The number of frames of sound.
        frame_samples: How many samples a frame decodes to.
        closing_bytes: How many bytes follow the last frame.
    """
    added = 1 if header else 0
    counted = frames + added - (1 if closing_bytes < _GUARD_BYTES else 0)
    return (lost - added) * frame_samples + _PRAAT_CUT, counted * frame_samples - _PRAAT_CUT


def lost_frames(frames: Iterable[bytes]) -> int:
    """Return how many frames at the start borrow data from before it, as after a cut."""
    lost = reservoir = 0
    for frame in frames:
        word = int.from_bytes(frame[:4])
        layer_3, mpeg_1, mono = (word >> 17) & 3 == 1, (word >> 19) & 3 == 3, (word >> 6) & 3 == 3
        side = 4 if (word >> 16) & 1 else 6  # after the checksum, if there is one
        borrowed = int.from_bytes(frame[side : side + 2]) >> (7 if mpeg_1 else 8)
        if not layer_3 or borrowed <= reservoir:
            break
        side_bytes = (17 if mono else 32) if mpeg_1 else (9 if mono else 17)
        lost, reservoir = lost + 1, reservoir + len(frame) - side - side_bytes
    return lost
