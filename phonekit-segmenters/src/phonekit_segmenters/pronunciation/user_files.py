"""The rows of a user's dictionary or table of letters, as typed or saved by a spreadsheet."""

import csv
import re
from itertools import product

from phonekit import PhonekitError
from phonekit_segmenters.pronunciation.tokens import visible

LONGEST_LINE = 10_000

_COMMENT = re.compile(r";;;|#(?!\S*+\t)|%\s|sep=.$")
_REMARK = re.compile(r"\s#\s")
_COLUMNS = [
    re.compile(names, re.IGNORECASE)
    for names in (
        "word|spelling|orth|graph|letter|headword|lexeme",
        "prob",
        "pronun|phon|ipa|transcr|sound",
    )
]
_SPREADSHEET = re.compile(r'("[^"]*"|[^\s,;]*) ?(?P<delimiter>[,;])')
_TITLE_LINES, _SNIFFED_LINES = 10, 100


def table_rows(content: str, what: str, most: int) -> list[tuple[int, list[str]]]:
    """Return each row's line number and cells, without comments, a header and what is above it.

    Cells end at tabs, or at commas or semicolons where most lines have one after their first
    word. In a line with none of these, the first space ends the first cell.

    Args:
        content: The file's text.
        what: How an error names it.
        most: The limit on its lines.

    >>> table_rows("word,phones\\ncat,k æ t", "the dictionary", 10)
    [(2, ['cat', 'k æ t'])]
    """
    text = visible(content).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if text.count("\n") >= most:
        raise PhonekitError(f"The limit for {what} is {most:,} lines. Keep those that you need.")
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST_LINE:
            raise PhonekitError(f"Line {number} of {what} has over {LONGEST_LINE:,} characters.")
        if (kept := _without_comment(line)).strip(',;"\t'):
            lines.append((number, kept))
    delimiter = _delimiter([line for _, line in lines[:_SNIFFED_LINES]])
    rows = [(number, _cells(line, delimiter)) for number, line in lines]
    for index, (_, cells) in enumerate(rows[:_TITLE_LINES]):
        if used := _columns(cells):
            rows = [(n, [row[i] for i in used if i < len(row)]) for n, row in rows[index + 1 :]]
            break
    return [(number, list(filter(None, cells))) for number, cells in rows if any(cells)]


def _delimiter(lines: list[str]) -> str:
    """Return what separates a header's cells, or else what follows most lines' first word."""
    for line, mark in product(lines[:_TITLE_LINES], "\t;,"):
        if mark in line and _columns(_cells(line, mark)):
            return mark
    marks = [match["delimiter"] for match in map(_SPREADSHEET.match, lines) if match]
    return max(marks, key=marks.count) if 2 * len(marks) > len(lines) else "\t"


def _columns(cells: list[str]) -> list[int]:
    """Return where a header has the spelling, any probability and the phones, if it is one."""
    found = [next((i for i, x in enumerate(cells) if name.match(x)), None) for name in _COLUMNS]
    return [] if None in (found[0], found[-1]) else [i for i in found if i is not None]


def _without_comment(line: str) -> str:
    """Return a line less its comment. A `#` among phones or in a rule's context starts none."""
    if _COMMENT.match(line):
        return ""
    remark = _REMARK.search(line, line.rfind("_") + 1) if "#" in line else None
    if remark and re.search("[A-Za-z]{3}", line[remark.end() :]):
        line = line[: remark.start()]
    return line.strip()


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter not in line:
        return line.split(maxsplit=1)
    # A lone quotation mark is SAMPA's stress mark, not a spreadsheet's quoting.
    quoted = '"' in line and re.search(f'(^|{delimiter}) *"[^"]*" *({delimiter}|$)', line)
    if quoted:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter)
    return list(map(str.strip, cells))
