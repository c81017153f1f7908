"""LibriSpeech: a folder for each chapter, with a line for each recording in its `.trans.txt`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from phonekit import Problem, Turn
from phonekit_app.corpus.found import Labelled
from phonekit_app.corpus.layouts.folders import Folders
from phonekit_app.corpus.layouts.lists import keyed_lines

_TRANSCRIPTS = ".trans.txt"


class LibriSpeech(Folders):
    """A chapter of LibriSpeech, whose recordings are named SPEAKER-CHAPTER-NUMBER."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        return any(file.endswith(_TRANSCRIPTS) for file in files)

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        lists = {file for file in files if file.endswith(_TRANSCRIPTS)}
        texts = {
            k: text for file in sorted(lists) for k, text in keyed_lines(folder / file).items()
        }
        for each in super().recordings(folder, [file for file in files if file not in lists]):
            if isinstance(each, Problem) or not (text := texts.get(each.id.rpartition("/")[2])):
                yield each
            else:
                speaker = each.id.rpartition("/")[2].partition("-")[0]
                yield replace(each, speaker=speaker, turns=(Turn(text, speaker=speaker),))
