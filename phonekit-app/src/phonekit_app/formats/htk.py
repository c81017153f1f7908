"""HTK's label files: `start end label [score] [word]` on each line, in units of 100 ns."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.lines import in_ticks
from phonekit_app.formats.xlabel import Xlabel

TICKS = 10_000_000
_LEAST_TICKS = 100_000  # labels that end below this would last under 10 ms
_MOST_WHOLE_SECONDS = 1_000
_FIELD = re.compile(r'"((?:[^"\\]|\\.)*+)"(?!\S)|(\S+)')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_OCTAL = re.compile(r"\\[23][0-7]{2}")  # how HTK writes a byte outside ASCII
_FULL_CONTEXT = re.compile(r"[^^]++\^[^-]++-([^+]++)\+[^=]++=.*?(?:\[(\d)\])?")


class Line(NamedTuple):
    start: float
    end: float
    label: str
    word: str | None


class Htk(LabelFormat):
    """HTK and HTS labels, in units of 100 ns or in seconds."""

    suffixes = written = (".lab", ".rec")

    def recognises(self, file: LabelFile) -> bool:
        rows = [line.split(maxsplit=3) for _, line in file.lines()]
        if len(rows) == 1 and all(field.isdigit() and len(field) < 5 for field in rows[0][:2]):
            # Digits or SAMPA's 2 and 9 may begin a transcript. One label starts at zero.
            return len(rows[0]) == 3 and rows[0][0] == "0" and not rows[0][2].isdigit()
        return any(map(has_times, rows)) and not Xlabel().recognises(file)

    def read(self, file: LabelFile) -> list[Tier]:
        if not any(has_times(line.split()) for _, line in file.lines()):
            raise file.untimed("it is a list of labels.")
        lines = parse_lines(file, file.lines())
        return as_tiers(lines, ticks_per_second(file, lines))

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        return "".join(
            f"{a} {b} {_quoted(label)}\n" for _, a, b, label in in_ticks(tiers[0], TICKS)
        )


def has_times(fields: Sequence[str]) -> bool:
    return len(fields) > 1 and None not in map(to_number, fields[:2])


def parse_lines(file: LabelFile, lines: Iterable[tuple[int, str]]) -> list[Line]:
    parsed: list[Line] = []
    for number, text in lines:
        if text == "///":  # what follows are the recogniser's second thoughts
            break
        start, end, label, *rest = (*_fields(text), "", "")
        word = next((field for field in rest if field and to_number(field) is None), None)
        line = Line(file.time(start, number), file.time(end, number), label, word)
        if "^" in label and (context := _FULL_CONTEXT.fullmatch(label)):
            line = line._replace(label=context[1], word=None if context[2] else word)
            if parsed and context[2] not in (None, "2"):  # HTS counts a phone's states from 2
                line = parsed.pop()._replace(end=line.end)
        parsed.append(line)
    return parsed


def ticks_per_second(file: LabelFile, lines: Sequence[Line]) -> int:
    """Whether times are in 100 ns or in seconds: by the audio if it is known, else by size."""
    last = max((line.end for line in lines), default=0.0)
    if file.duration and last > 0:
        return TICKS if last > math.sqrt(TICKS) * file.duration else 1  # the nearer fit
    whole = all(line.start.is_integer() and line.end.is_integer() for line in lines)
    if whole and _MOST_WHOLE_SECONDS < last < _LEAST_TICKS:
        raise file.error(
            f"The times end at {last:.0f}, which fits neither units of 100 ns nor seconds. "
            "If they are samples, name the file .phn."
        )
    return TICKS if last >= _LEAST_TICKS else 1


def as_tiers(lines: Sequence[Line], ticks: int) -> list[Tier]:
    """A word stands on the line of its first phone, and lasts until the next word."""
    intervals = [(line.start / ticks, line.end / ticks, line.label) for line in lines]
    words: list[tuple[float, float, str]] = []
    for (start, end, label), line in zip(intervals, lines, strict=True):
        if line.word is not None:
            words.append((start, end, line.word))
        elif words and label not in ("sp", "sil"):
            words[-1] = (words[-1][0], end, words[-1][2])
    if not words:
        return [Tier.from_intervals(UNNAMED, intervals)]
    return [Tier.from_intervals("phones", intervals), Tier.from_intervals("words", words)]


def _fields(line: str) -> list[str]:
    """A quote or a backslash on its own is part of a label, as SAMPA needs."""
    if line.count("\t") == 2 and has_times(fields := line.split("\t")):
        return [field.strip() for field in fields]
    if '"' not in line and "\\" not in line:
        return line.split()
    return [
        bare if bare and not _OCTAL.search(bare) else _unescaped(quoted or bare)
        for quoted, bare in _FIELD.findall(line)
    ]


def _unescaped(text: str) -> str:
    data = _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if m[1][1:] else m[1], text.encode())
    return data.decode(errors="backslashreplace")


def _quoted(label: str) -> str:
    if re.search(r"""\s|\\|^["']""", label):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", label) + '"'
    return label
