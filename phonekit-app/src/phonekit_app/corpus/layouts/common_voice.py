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
from phonekit_app.formats.suffixes import without_media_suffix

log = logging.getLogger("phonekit")

_TABLES = (("validated.tsv",), ("train.tsv", "dev.tsv", "test.tsv"), ("other.tsv",))
"""The first of these sets that lists any clip is used."""


class CommonVoice(Folders):
    """A language of Common Voice: the clips in validated.tsv, with sentences and speakers."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        top = _top(folder)
        return (top / "clips").is_dir() and any(
            _has_header(top / name) for names in _TABLES for name in names
        )

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        turns: dict[str, Turn] = {}
        for names in _TABLES:
            tables = filter(_has_header, (_top(folder) / name for name in names))
            turns = turns or {name: turn for table in tables for name, turn in _rows(table)}
        unlisted, any_listed = [], bool(turns)
        not_tables = [file for file in files if "/" in file or not file.endswith(".tsv")]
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
            yield Problem(str(_top(folder) / "clips"), sentence)


def _top(folder: Path) -> Path:
    return folder.parent if folder.name == "clips" else folder


def _has_header(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        start = stream.read(1000).replace(b"\0", b"").lower()
    return b"path" in start and b"sentence" in start


def _rows(path: Path) -> Iterator[tuple[str, Turn]]:
    """Yield each clip's name and turn. Cells end at tabs alone: a quote may never be closed."""
    file, header = open_list(path), list[str]()
    for number, line in enumerate(file.text.split("\n"), 1):
        cells = line.split("\t")
        if not header or cells[0].strip(' "').casefold().startswith("client"):
            names = [column_name(cell) for cell in cells]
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
