"""Mozilla's Common Voice: for each language, `clips/` and tables of who reads what in each."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from phonekit import Problem, Turn, normalised
from phonekit_app.corpus.found import Labelled
from phonekit_app.corpus.layouts.folders import Folders
from phonekit_app.corpus.layouts.lists import open_list
from phonekit_app.corpus.notes import note
from phonekit_app.formats.csv_file import column_name
from phonekit_app.formats.decoder import head
from phonekit_app.formats.suffixes import without_media_suffix

log = logging.getLogger("phonekit")

_AUDIO_FOLDERS = ("clips", "audios")
_TABLES = (
    ("validated.tsv",),
    ("train.tsv", "dev.tsv", "test.tsv"),
    ("other.tsv",),
    ("ss-corpus-*.tsv",),
)
"""The first of these sets that lists any clip is used."""
_SPONTANEOUS_COLUMNS = {"audio file": "path", "transcription": "sentence"}


class CommonVoice(Folders):
    """A language of Common Voice, scripted or spontaneous: clips with their texts and speakers."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        has_audio = any((_top(folder) / name).is_dir() for name in _AUDIO_FOLDERS)
        return has_audio and any(_tables(folder, names) for names in _TABLES)

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        turns: dict[str, Turn] = {}
        for names in _TABLES:
            turns = turns or dict(row for table in _tables(folder, names) for row in _rows(table))
        unlisted, any_listed = [], bool(turns)
        not_tables = [file for file in files if "/" in file or not file.endswith((".tsv", ".json"))]
        for each in super().recordings(folder, not_tables):
            if isinstance(each, Problem) or each.audio is None or not any_listed:
                yield each
            elif turn := turns.pop(normalised(each.id.rpartition("/")[2]), None):
                yield replace(each, speaker=turn.speaker, turns=(turn,) if turn.text else ())
            else:
                unlisted.append(each.id)
        for sentence in note(f"Clips in {folder} that are not validated, and left out", unlisted):
            log.warning("%s", sentence)
        for sentence in note("Clips that are listed but not there", list(turns)):
            yield Problem(str(folder), sentence)


def _top(folder: Path) -> Path:
    return folder.parent if folder.name in _AUDIO_FOLDERS else folder


def _tables(folder: Path, names: Sequence[str]) -> list[Path]:
    paths = (path for name in names for path in sorted(_top(folder).glob(name)))
    return list(filter(_has_header, paths))


def _has_header(path: Path) -> bool:
    if not path.is_file():
        return False
    start = head(path).replace(b"\0", b"").lower()
    return (b"path" in start and b"sentence" in start) or b"audio_file" in start


def _rows(path: Path) -> Iterator[tuple[str, Turn]]:
    """Yield each clip's name and turn. Cells end at tabs alone: a quote may never be closed."""
    file, header = open_list(path), list[str]()
    for number, line in enumerate(file.text.split("\n"), 1):
        cells = line.split("\t")
        if not header or cells[0].strip(' "').casefold().startswith("client"):
            names = [_SPONTANEOUS_COLUMNS.get(name, name) for name in map(column_name, cells)]
            if {"path", "sentence"} <= set(names):
                header = names
                continue
        if header and line.strip():
            at, extra = header.index("sentence"), max(len(cells) - len(header), 0)
            cells[at : at + extra + 1] = [" ".join(cells[at : at + extra + 1])]  # tabs in the text
            row = dict(zip(header, (_unquoted(cell.strip()) for cell in cells), strict=False))
            clip = without_media_suffix(row.get("path", "").replace("\\", "/").rpartition("/")[2])
            turn = Turn(row.get("sentence", ""), speaker=row.get("client id") or None)
            yield normalised(clip) or f"line {number}", turn
    if not header:
        raise file.error("It needs the columns path and sentence, with tabs between them.")


def _unquoted(cell: str) -> str:
    """Return a cell without the quotes that a spreadsheet puts around it."""
    inner = cell[1:-1]
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else cell
