"""CSV files: written so that text stays text, and read as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from phonekit import LabelFile
from phonekit.host import replacing

FILE_COLUMNS = ("file", "filename", "file name", "path", "audio", "recording", "utterance")
"""Headings under which tables name a recording."""

# A spreadsheet runs these as formulas. A lone sign, such as SAMPA's @, it leaves alone.
# A space in front may be trimmed, and so bare a formula or be lost.
_FORMULA = re.compile(r"'*(?:[=+\-@].|[ \t\r])", re.DOTALL)
_BATCH = 1_000
_TITLE_ROWS = 30  # how far down a header is looked for

Row = tuple[int, list[str]]
"""A line's number and its cells."""


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table as `csv_text`, atomically."""
    with replacing(path) as partial, partial.open("wb") as stream:
        stream.writelines(part.encode(errors="backslashreplace") for part in _parts(header, rows))


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a table that a spreadsheet shows as it is.

    Text that looks like a formula gets an apostrophe before it. A table with more than ASCII
    starts with a byte-order mark, without which Excel does not take it for UTF-8.

    >>> csv_text(["label"], [["=ə"]])
    "\\ufefflabel\\r\\n'=ə\\r\\n"
    """
    return "".join(_parts(header, rows))


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that `write_csv` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def rows_from(file: LabelFile, is_first: Callable[[list[str]], bool]) -> Iterator[Row] | None:
    """Return the rows that are not blank, from the first that passes a test, or else None.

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
    """Return a heading in lower-case words: `Start_Time (ms)` gives `start time ms`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold()))


def _rows(file: LabelFile, delimiter: str, skipped: int) -> Iterator[Row]:
    lines = islice(io.StringIO(file.text), skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        cure = 'A cell with a quote is written in quotes, with its own doubled: """a".'
        raise file.error(f"This row is not valid CSV ({error}). {cure}", line) from None


def _parts(header: Sequence[str], rows: Iterable[Iterable[object]]) -> list[str]:
    """Return a table's text in parts, so that a long one is not held several times over."""
    parts, left = [], chain([header], rows)
    while batch := list(islice(left, _BATCH)):
        csv.writer(stream := io.StringIO()).writerows(map(_guarded, row) for row in batch)
        parts.append(stream.getvalue())
    return parts if all(map(str.isascii, parts)) else ["\ufeff", *parts]


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
