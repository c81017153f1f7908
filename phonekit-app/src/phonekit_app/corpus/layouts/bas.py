"""BAS corpora: audio with a Partitur file beside it, whose header names the speaker."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from phonekit import PhonekitError, Problem
from phonekit_app.corpus.found import Labelled
from phonekit_app.corpus.layouts.folders import Folders
from phonekit_app.formats.labels import open_text
from phonekit_app.formats.suffixes import MEDIA_SUFFIXES

_SPEAKER = re.compile(r"^SPN:[ \t]*(?!unknown\b)(\S.*?)[ \t]*$", re.MULTILINE | re.IGNORECASE)


class Bas(Folders):
    """Recordings with BAS Partitur files beside them. `SPN:` gives the speaker."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        names = [file.lower() for file in files]
        return all(any(name.endswith(end) for name in names) for end in (".par", MEDIA_SUFFIXES))

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        for each in super().recordings(folder, files):
            yield each if isinstance(each, Problem) else replace(each, speaker=_speaker(each))


def _speaker(recording: Labelled) -> str | None:
    for path in recording.labels:
        with suppress(PhonekitError):  # it is reported when the labels are read
            if path.suffix.lower() == ".par" and (match := _SPEAKER.search(open_text(path).text)):
                return match[1]
    return None
