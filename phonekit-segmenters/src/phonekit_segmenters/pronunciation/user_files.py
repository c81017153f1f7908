"""The rows of a user's dictionary or table of letters, as typed or saved by a spreadsheet."""

import csv
import re
import unicodedata

_COMMENT = re.compile(r"^(;;;|#(?!\S*\t)|%\s|sep=.$).*|\s#\s[^_]*[A-Za-z]{3}[^_]*$")
_COLUMNS = [
    re.compile(names, re.IGNORECASE)
    for names in (r"word|spelling|orth|graph|letter", "prob", "pronun|phon|ipa|transcr|sound")
]
_SPREADSHEET = re.compile(r'("[^"]*"|[^\s,;]*) ?(?P<delimiter>[,;])')
_TITLE_LINES = 10


def table_rows(content: str) -> list[tuple[int, list[str]]]:
    """Return each row's line number and cells, without comments, a header and what is above it.

    Cells end at tabs, or at commas or semicolons where most lines have one after their first
    word. In a line with none of these, the first space ends the first cell.

    >>> table_rows("word,phones\\ncat,k æ t")
    [(2, ['cat', 'k æ t'])]
    """
    text = unicodedata.normalize("NFC", content).replace("\ufeff", "")
    stripped = (_COMMENT.sub("", line).strip() for line in text.splitlines())
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line.strip(',;"\t')]
    sample = [_SPREADSHEET.match(line) for _, line in lines[:100]]
    marks = [match["delimiter"] for match in sample if match]
    delimiter = max(marks, key=marks.count) if 2 * len(marks) > len(sample) else "\t"
    rows = [(number, _cells(line, delimiter)) for number, line in lines]
    for index, (_, cells) in enumerate(rows[:_TITLE_LINES]):
        columns = [
            next((i for i, x in enumerate(cells) if name.match(x)), None) for name in _COLUMNS
        ]
        if columns[0] is not None and columns[-1] is not None:
            used = [column for column in columns if column is not None]
            rows = [(n, [row[i] for i in used if i < len(row)]) for n, row in rows[index + 1 :]]
            break
    return [(number, kept) for number, cells in rows if (kept := [c for c in cells if c])]


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter not in line:
        return line.split(maxsplit=1)
    # A lone quotation mark is SAMPA's stress mark, not a spreadsheet's quoting.
    quoted = '"' in line and re.search(f'(^|{delimiter}) *"[^"]*" *({delimiter}|$)', line)
    if quoted:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter)
    return [cell.strip() for cell in cells]
