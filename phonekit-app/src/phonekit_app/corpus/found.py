"""A recording's files, as a corpus layout found them."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from phonekit import PhonekitError, Problem, Recording, Turn
from phonekit.parallel import attempt
from phonekit_app.formats.labels import Listing

_BYTES_PER_SECOND = 32_000  # near enough to share out the work
_MAX_OVERSHOOT = 0.5  # in seconds, as Kaldi's extract-segments allows


@dataclass(frozen=True)
class Labelled:
    """One recording's labels, whose audio need not be there. The fields are those of `Found`.

    >>> Labelled("a", None, (Path("a.TextGrid"),)).label_file
    'a.TextGrid'
    """

    id: str
    audio: Path | None
    labels: tuple[Path, ...] = ()
    listings: tuple[Listing, ...] = ()
    speaker: str | None = None
    turns: tuple[Turn, ...] = ()
    segments: tuple["Found", ...] = ()
    within: Turn | None = None

    def heard_in(self, audio: Recording) -> Recording:
        """Return the part of its audio file that it is: all of it, unless it is a segment."""
        if self.within is None:
            return audio
        start, end = self.within.start, self.within.end
        if start >= audio.duration or audio.duration + _MAX_OVERSHOOT < end < math.inf:
            raise PhonekitError(
                f"{self.audio} lasts {audio.duration:.3f} s, but its segment {self.id} is from "
                f"{start:g} to {end:g} s. Check the unit of the times, and the file."
            )
        return audio.excerpt(start, min(end, audio.duration))

    @property
    def files(self) -> list[Path]:
        """All files that hold labels of this recording."""
        return [*self.labels, *(listing.path for listing in self.listings)]

    @property
    def label_file(self) -> str:
        """How messages name its labels: by their file if there is one, else by the audio's."""
        return str(self.files[0] if len(self.files) == 1 or self.audio is None else self.audio)


@dataclass(frozen=True)
class Found(Labelled):
    """A recording of a corpus, with whatever labels it has. No file has been opened yet.

    Args:
        id: A relative path without a suffix, unique in the corpus. Outputs are named after it.
        audio: The audio or video file.
        labels: Its own label files and transcripts, in any format.
        listings: Its parts of the label files that hold many recordings.
        speaker: None leaves it to the folders in `id`.
        turns: What was said, where the corpus keeps that outside `labels`.
        segments: The utterances into which the corpus cuts it, if it does. Recipes use these.
        within: For such an utterance, the times and channel that it has in `audio`. Its labels
            and turns count from its own start.

    >>> Found("anna/a", Path("a.wav"), labels=(Path("a.TextGrid"),), speaker="anna").label_file
    'a.TextGrid'
    """

    audio: Path


L = TypeVar("L", bound=Labelled)
R = TypeVar("R")


def read_each(
    read: Callable[[L], R], recordings: Sequence[L], failed: list[Problem]
) -> list[tuple[L, R]]:
    """Return each recording with what `read` makes of it, in parallel. Failures join `failed`."""
    spans = (
        found.within.end - found.within.start if found.within else math.inf for found in recordings
    )
    seconds = [min(rough_seconds(e.audio), span) for e, span in zip(recordings, spans, strict=True)]
    outcomes = dict(attempt(read, recordings, seconds=seconds, title="Reading"))
    done = []
    for index, found in enumerate(recordings):
        if isinstance(outcome := outcomes[index], PhonekitError):
            files = (str(file) for file in (found.audio, *found.files) if file)
            named = max(filter(str(outcome).startswith, files), key=len, default=found.label_file)
            failed.append(Problem(named, str(outcome)))
        else:
            done.append((found, outcome))
    return done


def utterances_of(recordings: Iterable[Found]) -> list[Found]:
    """Return the recordings, with those that are cut into segments replaced by these."""
    return [part for each in recordings for part in each.segments or [each]]


def rough_seconds(audio: Path | None) -> float:
    """Return a guess at a recording's length, without opening it."""
    with suppress(OSError, ValueError):  # which its reader will report
        return audio.stat().st_size / _BYTES_PER_SECOND if audio else 1.0
    return 1.0
