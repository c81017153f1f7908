"""CSV files: written so that text stays text, and read as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

from phonekit import LabelFile
from phonekit.host import replacing

FILE_COLUMNS = ("file", "filename", "file name", "path", "audio", "recording", "utterance")
"""Headings under which tables name a recording."""

# A spreadsheet runs these as formulas. A lone sign, such as SAMPA's @, it leaves alone.
# A space in front may be trimmed, and so bare a formula or be lost.
_FORMULA = re.compile(r"'*(?:[=+\-@].|[ \t\r])", re.DOTALL)
_TITLE_ROWS = 30  # how far down a header is looked for

Row = tuple[int, list[str]]
"""A line's number and its cells."""


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write UTF-8, atomically. Text that looks like a formula gets an apostrophe before it."""
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        print_csv(stream, header, rows)


def print_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(stream)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `write_csv` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def rows_from(file: LabelFile, is_first: Callable[[list[str]], bool]) -> Iterator[Row] | None:
    """The rows that are not blank, from the first that passes a test, or None if none does.

    The test also settles whether tabs, semicolons or commas separate the cells.
    """
    top = file.text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]
    for skipped, line in enumerate(top):
        for delimiter in "\t;,":
            cells = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            if delimiter in line and is_first(next(cells)):
                return _rows(file, delimiter, skipped)
    return None


def column_name(cell: str) -> str:
    """A heading as lower-case words: `Start_Time (ms)` and `startTimeMs` give `start time ms`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold()))


def _rows(file: LabelFile, delimiter: str, skipped: int) -> Iterator[Row]:
    lines = islice(io.StringIO(file.text), skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        cure = 'A cell with a quote is written in quotes, with its own doubled: """a".'
        raise file.error(f"This row is not valid CSV ({error}). {cure}", line) from None


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
