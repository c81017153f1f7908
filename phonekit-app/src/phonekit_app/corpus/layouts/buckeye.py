"""The Buckeye corpus: interviews such as s0101a, with `.words` and `.phones` in xlabel's format."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from phonekit import Interval, PhonekitError, Problem, Turn
from phonekit_app.corpus.found import Labelled
from phonekit_app.corpus.layouts.folders import Folders
from phonekit_app.formats.labels import read_labels
from phonekit_segmenters.phonetics import is_pause

_TRACK = re.compile(r"(?:.*/)?(s\d\d)\d\d[a-z]")
_PAUSE = 0.3
"""An event of this many seconds ends a turn. So does any speech of the interviewer's."""
_MARGIN = 0.1
"""A turn takes in so many seconds around its words, so that an aligner finds their edges."""


class Buckeye(Folders):
    """Buckeye's tracks. The name gives the speaker, and `.words` the turns."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        tracks = (file.removesuffix(".words") for file in files if file.endswith(".words"))
        return any(_TRACK.fullmatch(track) and f"{track}.wav" in files for track in tracks)

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        for each in super().recordings(folder, files):
            if isinstance(each, Problem) or not (track := _TRACK.fullmatch(each.id)):
                yield each
                continue
            turns: tuple[Turn, ...] = ()
            for path in (path for path in each.labels if path.suffix == ".words"):
                with suppress(PhonekitError):  # it is reported when the labels are read
                    turns = tuple(_turns(list(read_labels(path)[0]), track[1]))
            yield replace(each, speaker=track[1], turns=turns)


def _turns(intervals: list[Interval], speaker: str) -> Iterator[Turn]:
    for ends_a_turn, group in groupby(range(len(intervals)), lambda n: _ends_a_turn(intervals[n])):
        run = list(group)
        if not ends_a_turn and any(_is_word(intervals[n]) for n in run):
            # A short event such as <LAUGH> or <CUTOFF-th=the> stays, since it takes up time.
            words = [intervals[n].label for n in run if not is_pause(intervals[n].label)]
            before, after = (
                intervals[max(run[0] - 1, 0)],
                intervals[min(run[-1] + 1, len(intervals) - 1)],
            )
            start, end = (
                intervals[run[0]].start - _margin(before),
                intervals[run[-1]].end + _margin(after),
            )
            yield Turn(" ".join(words), start, end, speaker)


def _is_word(interval: Interval) -> bool:
    return interval.label[:1] not in ("", "<", "{")


def _ends_a_turn(interval: Interval) -> bool:
    long = interval.end - interval.start >= _PAUSE
    return not _is_word(interval) and (long or interval.label.startswith(("<IVER", "{")))


def _margin(interval: Interval) -> float:
    return min(_MARGIN, (interval.end - interval.start) / 2) if _ends_a_turn(interval) else 0.0
