"""A Praat file as a stream of values, which is the same in its text and binary forms."""

import math
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from phonekit import LabelFile, PhonekitError, to_number

BINARY_MARK = b"ooBinaryFile"

# As in Praat, only strings, numbers and flags count. Keywords, [indices] and ! comments do not.
_VALUE = re.compile(
    r"""[^"!\[<0-9.+-]*+ (?: (?: \[[ 0-9]*+\]? | ![^\n]*+ ) [^"!\[<0-9.+-]*+ )*+
        ( [^ \t\n"!]++ | "[^"]*+(?:""[^"]*+)*+"? | \Z )""",
    re.VERBOSE,
)
_TEXT_LINE = re.compile(r'(?:\s*\w+ ?=)?\s*"((?:[^"]++|"")*+)"\s*')
_BATCH = 1_000
_ROOM = 100  # characters by which the average entry may be longer than the first
_CURE = "Correct it, or save the TextGrid again from Praat."

Entry = tuple[float, float, str]
Entries = tuple[Sequence[float], Sequence[float], Sequence[str]]
"""The starts, ends and labels of a tier."""


class TextValues:
    """The values of a text file, long or short."""

    def __init__(self, file: LabelFile) -> None:
        self._file, self._text = file, file.text
        self._value, self._at = "", 0  # the value that was read last, and where it ends

    def time(self) -> float:
        if (value := to_number(self._next())) is None:
            raise self.unexpected("a number")
        return value

    def count(self) -> int:
        if (value := self.time()) < 0 or not value.is_integer():
            raise self.unexpected("a count")
        return int(value)

    def text(self) -> str:
        if not (value := self._next()).startswith('"') or value.count('"') % 2:
            raise self.unexpected("a text in quotes")
        return value[1:-1].replace('""', '"')

    name = text

    def entries(self, count: int, *, points: bool) -> Entries:
        """Return the next entries, which are read in batches that fit a processor's cache."""
        starts: list[float] = []
        ends: list[float] = []
        labels: list[str] = []
        for done in range(0, count, _BATCH):
            batch = self._batch(min(_BATCH, count - done), points=points)
            starts += batch[0]
            ends += batch[1]
            labels += batch[2]
        return starts, ends, labels

    def exists(self) -> bool:
        if self._next() not in ("<exists>", "<absent>"):
            raise self.unexpected("<exists>")
        return self._value == "<exists>"

    def remain(self) -> bool:
        return bool(next(_VALUE.finditer(self._text, self._at))[1])

    def refuse_rest(self) -> NoReturn:
        self._next()
        raise self.unexpected("the end of the file, by the sizes that it states")

    def unexpected(self, wanted: str) -> PhonekitError:
        """Return the error for the value that was read last."""
        found = self._value
        line = self._text.count("\n", 0, self._at - len(found)) + 1
        instead = f"not {found[:40]!r}" if found else "but the file ends: it is truncated"
        return self._file.error(f"Expected {wanted}, {instead}. {_CURE}", line)

    def _next(self) -> str:
        found = next(_VALUE.finditer(self._text, self._at))
        self._value, self._at = found[1], found.end()
        return self._value

    def _batch(self, count: int, *, points: bool) -> Entries:
        """Return the next entries: by columns, or else one by one, which finds a fault's place."""
        if count > 1:
            start = self._at
            entry(self, points=points)
            first, self._at = self._text[start : self._at], start
            with suppress(ValueError):
                return self._by_columns(count, first, points=points)
        return as_columns([entry(self, points=points) for _ in range(count)])

    def _by_columns(self, count: int, first: str, *, points: bool) -> Entries:
        """Return entries that all have a value to a line, as the `first` has, or raise ValueError.

        The starts, the ends and the labels are then slices of the lines.
        """
        step, width = first.count("\n"), 2 if points else 3
        block = self._text[self._at : self._at + count * (len(first) + _ROOM)]
        lines = block.split("\n", step * count + 1)
        if step not in (width, width + 1) or len(lines) != step * count + 2:
            raise ValueError
        *times, texts = (lines[step - n : -1 : step] for n in reversed(range(width)))
        starts, ends = _numbers(times[0]), _numbers(times[-1])
        labels = {line: _TEXT_LINE.fullmatch(line) for line in set(texts)}
        plain = {line: found[1].replace('""', '"') for line, found in labels.items() if found}
        if not len(starts) == len(ends) == count or len(plain) < len(labels):
            raise ValueError
        if starts[1:] == ends[:-1]:  # as is usual, so that each time is converted once
            edges = list(map(float, [starts[0], *ends]))
            columns = edges[:-1], edges[1:]
        else:
            columns = list(map(float, starts)), list(map(float, ends))
        if not math.isfinite(sum(map(sum, columns))):
            raise ValueError
        self._at += len(block) - len(lines[-1]) - 1
        return *columns, list(map(plain.__getitem__, texts))


class BinaryValues:
    """The values of a binary file."""

    def __init__(self, file: LabelFile) -> None:
        self._file, self._at = file, len(BINARY_MARK)

    def time(self) -> float:
        value: float = struct.unpack(">d", self._take(8))[0]
        if not math.isfinite(value):
            raise self.unexpected("a number")
        return value

    def count(self) -> int:
        return int.from_bytes(self._take(4))

    def name(self) -> str:
        return self._take(self._take(1)[0]).decode("latin-1")

    def text(self) -> str:
        if (length := int.from_bytes(self._take(2))) != 0xFFFF:
            return self._take(length).decode("latin-1")
        units = []
        for _ in range(int.from_bytes(self._take(2))):  # characters, of one or two units each
            units.append(self._take(2))
            if 0xD8 <= units[-1][0] <= 0xDB:
                units.append(self._take(2))
        return b"".join(units).decode("utf-16-be", errors="replace")

    def entries(self, count: int, *, points: bool) -> Entries:
        return as_columns([entry(self, points=points) for _ in range(count)])

    def exists(self) -> bool:
        return self._take(1) != b"\0"

    def remain(self) -> bool:
        return self._at < len(self._file.data)

    def refuse_rest(self) -> NoReturn:
        raise self.unexpected("the end of the file")

    def unexpected(self, wanted: str) -> PhonekitError:
        return self._file.error(f"Expected {wanted} at byte {self._at}. Save it again from Praat.")

    def _take(self, count: int) -> bytes:
        if self._at + count > len(self._file.data):
            raise self.unexpected("more of this truncated file")
        self._at += count
        return self._file.data[self._at - count : self._at]


Values = TextValues | BinaryValues


def entry(values: Values, *, points: bool) -> Entry:
    """Return the next interval, or the next point as an interval of no length."""
    start = values.time()
    return start, start if points else values.time(), values.text()


def as_columns(entries: Sequence[Entry]) -> Entries:
    """Return entries as their starts, their ends and their labels."""
    starts, ends, labels = tuple(zip(*entries, strict=True)) or ((), (), ())
    return starts, ends, labels


def _numbers(lines: list[str]) -> list[str]:
    """Return what follows the keyword on lines that all have the first one's."""
    keyword = lines[0][: lines[0].find("=") + 1]
    return "".join(lines).split(keyword)[1:] if keyword else lines
