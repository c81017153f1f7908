"""A Praat file as a stream of values, which is the same in its text and binary forms."""

import math
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from phonekit import FloatArray, IntArray, LabelFile, PhonekitError, to_number

BINARY_MARK = b"ooBinaryFile"

# As in Praat, only strings, numbers and flags count. Keywords, [indices] and ! comments do not.
_VALUE = re.compile(
    rb"""[^"!\[<0-9.+-]*+ (?: (?: \[[ 0-9]*+\]? | ![^\n]*+ ) [^"!\[<0-9.+-]*+ )*+
        ( [^ \t\n"!]++ | "[^"]*+(?:""[^"]*+)*+"? | \Z )""",
    re.VERBOSE,
)
_KEYWORD = re.compile(rb"[ \t]{0,99}+\w{1,99}+ ?=")
_TEXT = re.compile(rb'\s*+"((?:[^"]++|"")*+)"\s*+')
_BATCH = 5_000
_FEW = 30  # entries, which are quicker to read one by one
_ROOM = 50  # bytes by which the average entry may be longer than the first
_WIDEST = 500  # bytes of a line that is read by columns
_CURE = "Correct it, or save the TextGrid again from Praat."

Entry = tuple[float, float, str]
Entries = tuple[FloatArray, FloatArray, Sequence[str]]
"""The starts, ends and labels of a tier."""


class TextValues:
    """The values of a text file, long or short, whose text `data` has in UTF-8."""

    def __init__(self, file: LabelFile, data: bytes) -> None:
        self._file, self._data = file, data
        self._value, self._at = b"", 0  # the value that was read last, and where it ends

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
        sizes = (min(_BATCH, count - done) for done in range(0, count, _BATCH))
        batches = [self._batch(size, points=points) for size in sizes] or [as_columns([])]
        starts, ends, labels = zip(*batches, strict=True)
        return np.concatenate(starts), np.concatenate(ends), list(chain.from_iterable(labels))

    def exists(self) -> bool:
        if self._next() not in ("<exists>", "<absent>"):
            raise self.unexpected("<exists>")
        return self._value == b"<exists>"

    def remain(self) -> bool:
        return bool(next(_VALUE.finditer(self._data, self._at))[1])

    def refuse_rest(self) -> NoReturn:
        self._next()
        raise self.unexpected("the end of the file, by the sizes that it states")

    def unexpected(self, wanted: str) -> PhonekitError:
        """Return the error for the value that was read last."""
        found = self._value.decode()
        line = self._data.count(b"\n", 0, self._at - len(self._value)) + 1
        instead = f"not {found[:40]!r}" if found else "but the file ends: it is truncated"
        return self._file.error(f"Expected {wanted}, {instead}. {_CURE}", line)

    def _next(self) -> str:
        found = next(_VALUE.finditer(self._data, self._at))
        self._value, self._at = found[1], found.end()
        return self._value.decode()

    def _batch(self, count: int, *, points: bool) -> Entries:
        """Return the next entries: by columns, or else one by one, which finds a fault's place."""
        if count > _FEW:
            start = self._at
            entry(self, points=points)
            first, self._at = self._data[start : self._at], start
            with suppress(ValueError):
                return self._by_columns(count, first, points=points)
        return as_columns([entry(self, points=points) for _ in range(count)])

    def _by_columns(self, count: int, first: bytes, *, points: bool) -> Entries:
        """Return entries that all have a value to a line, as the `first` has, or raise ValueError.

        The starts, the ends and the labels are then each on lines at even steps.
        """
        step, width = first.count(b"\n"), 2 if points else 3
        block = self._data[self._at : self._at + count * (len(first) + _ROOM)] + bytes(_WIDEST)
        breaks = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))[: step * count + 1]
        if step not in (width, width + 1) or len(breaks) <= step * count:
            raise ValueError
        *times, texts = (
            _column(block, breaks[line - 1 : -1 : step] + 1, breaks[line::step])
            for line in range(step - width + 1, step + 1)
        )
        ends = times[-1].astype(float)
        if np.array_equal(times[0][1:], times[-1][:-1]):  # as is usual, so each is converted once
            starts = np.append(float(times[0][0]), ends[:-1])
        else:
            starts = times[0].astype(float)
        quoted = texts.tolist()
        found = {text: _TEXT.fullmatch(text) for text in set(quoted)}
        labels = {text: x[1].decode().replace('""', '"') for text, x in found.items() if x}
        if len(labels) < len(found) or not np.isfinite([starts, ends]).all():
            raise ValueError
        self._at += int(breaks[-1])
        return starts, ends, list(map(labels.__getitem__, quoted))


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
    return np.array(starts, dtype=float), np.array(ends, dtype=float), labels


def _column(block: bytes, starts: IntArray, ends: IntArray) -> NDArray[np.bytes_]:
    """Return what follows the keyword on lines that all have the first's, or raise ValueError."""
    if match := _KEYWORD.match(block, starts[0], ends[0]):
        if (_pieces(block, starts, len(match[0])) != match[0]).any():
            raise ValueError
        starts = starts + len(match[0])
    lengths = ends - starts
    if (width := int(lengths.max())) > _WIDEST or lengths.min() < 1:
        raise ValueError
    pieces = _pieces(block, starts, width)
    past_the_end = np.arange(width) >= np.arange(width + 1)[:, None]
    np.putmask(pieces.view(np.uint8), past_the_end.take(lengths, axis=0), 0)
    return pieces


def _pieces(block: bytes, starts: IntArray, width: int) -> NDArray[np.bytes_]:
    """Return `width` bytes from each start."""
    return np.ndarray(len(block) - width + 1, f"S{width}", block, strides=1)[starts]
