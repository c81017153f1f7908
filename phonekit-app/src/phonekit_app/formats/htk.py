"""HTK's label files: `start end label [score] [word]` on each line, in units of 100 ns."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.ticks import in_ticks
from phonekit_app.formats.units import HTK_TICKS, Unit, bare_unit
from phonekit_app.formats.xlabel import SNIFFED_LINES, Xlabel

_FIELD = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*+)\1(?!\S)|(\S+)""")
_SPECIAL = re.compile(r"""["'\\\t]""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
# What HTK escapes: a first sign, a quote, a backslash, or a byte outside ASCII.
_ESCAPED = re.compile(r"""^\\(?:.$|\W|\d{3})|\\(?:[\\"']|[23][0-7]{2})""")
_FULL_CONTEXT = re.compile(r"[^^]++\^[^-]++-([^+]++)\+[^=]++=.*?(?:\[(\d)\])?")


class Line(NamedTuple):
    """One line of an HTK label file: a label with its times, in the file's own unit."""

    start: float
    end: float
    label: str
    word: str | None


class Htk(LabelFormat):
    """HTK and HTS labels, in units of 100 ns or in seconds."""

    suffixes = written = (".lab", ".rec")

    def recognises(self, file: LabelFile) -> bool:
        rows = [line.split(maxsplit=3) for _, line in islice(file.lines(), SNIFFED_LINES)]
        if len(rows) == 1 and all(field.isdigit() and len(field) < 5 for field in rows[0][:2]):
            # Digits or SAMPA's 2 and 9 may begin a transcript. One label starts at zero.
            return len(rows[0]) == 3 and rows[0][0] == "0" and not rows[0][2].isdigit()
        if len(rows) == 1 and len(file.text.split()) > 6:  # a sentence that starts with numbers
            return False
        return 2 * sum(map(has_times, rows)) >= len(rows) > 0 and not Xlabel().recognises(file)

    def read(self, file: LabelFile) -> list[Tier]:
        if not any(has_times(line.split()) for _, line in file.lines()):
            raise file.untimed("it is a list of labels.")
        lines = parse_lines(file, file.lines())
        return as_tiers(lines, unit_of(file, lines))

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        return "".join(
            f"{a} {b} {_quoted(label)}\n" for _, a, b, label in in_ticks(tiers[0], HTK_TICKS)
        )


def has_times(fields: Sequence[str]) -> bool:
    """Return whether the first two fields are numbers."""
    return len(fields) > 1 and None not in map(to_number, fields[:2])


def parse_lines(file: LabelFile, lines: Iterable[tuple[int, str]]) -> list[Line]:
    """Return what numbered lines say. HTS's contexts are dropped, and its states joined."""
    parsed: list[Line] = []
    for number, text in lines:
        if text == "///":  # what follows are the recogniser's second thoughts
            break
        start, end, label, *rest = (*_fields(text), "", "")
        word = next((x for x in rest if x and to_number(x) is None), None) if any(rest) else None
        line = Line(file.time(start, number), file.time(end, number), label, word)
        if "^" in label and (context := _FULL_CONTEXT.fullmatch(label)):
            line = line._replace(label=context[1], word=None if context[2] else word)
            if parsed and context[2] not in (None, "2"):  # HTS counts a phone's states from 2
                line = parsed.pop()._replace(end=line.end)
        parsed.append(line)
    return parsed


def unit_of(file: LabelFile, lines: Sequence[Line]) -> Unit:
    """Return the unit of the times, which is not always HTK's own."""
    cure = "make it a .csv table with the columns start_ms, end_ms and label"
    return bare_unit(file, [line[:3] for line in lines], cure)


def as_tiers(lines: Sequence[Line], unit: Unit) -> list[Tier]:
    """Return the labels, and any words. A word stands on the line of its first phone."""
    words: list[tuple[float, float, str]] = []
    for start, end, label, word in lines:
        if word is not None:
            words.append((start, end, word))
        elif words and label not in ("sp", "sil"):
            words[-1] = (words[-1][0], end, words[-1][2])
    intervals = [line[:3] for line in lines]
    named = {"phones": intervals, "words": words} if words else {UNNAMED: intervals}
    return [unit.in_seconds(Tier.from_intervals(*each)) for each in named.items()]


def _fields(line: str) -> list[str]:
    r"""Split a line by the HTK Book's quoting, but keep SAMPA's lone quote and X-SAMPA's `r\`."""
    if not _SPECIAL.search(line):
        return line.split()
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) == 3 and has_times(cells) and not _FIELD.fullmatch(cells[2]):
        return cells  # as a spreadsheet saves a label with a space
    return [
        bare if bare and not _ESCAPED.search(bare) else _unescaped(quoted or bare)
        for _, quoted, bare in _FIELD.findall(line)
    ]


def _unescaped(text: str) -> str:
    data = _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if m[1][1:] else m[1], text.encode())
    return data.decode(errors="backslashreplace")


def _quoted(label: str) -> str:
    if re.search(r"""\s|\\|^["']""", label):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", label) + '"'
    return label
