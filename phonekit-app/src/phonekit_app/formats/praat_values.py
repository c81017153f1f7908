"""A Praat file as a stream of values, which is the same in its text and binary forms."""

import math
import re
import struct
from contextlib import suppress
from itertools import islice
from typing import NoReturn

from phonekit import LabelFile, PhonekitError, to_number

BINARY_MARK = b"ooBinaryFile"

# As in Praat, only strings, numbers and flags count. Keywords, [indices] and ! comments do not.
_VALUE = re.compile(
    r"""[^"!\[<0-9.+-]*+ (?: (?: \[[ 0-9]*+\]? | ![^\n]*+ ) [^"!\[<0-9.+-]*+ )*+
        ( [^ \t\n"!]++ | "[^"]*+(?:""[^"]*+)*+"? | \Z )""",
    re.VERBOSE,
)
_CURE = "Correct it, or save the TextGrid again from Praat."

Entry = tuple[float, float, str]


class TextValues:
    """The values of a text file, long or short."""

    def __init__(self, file: LabelFile) -> None:
        self._file = file
        self._values: list[str] = [*filter(None, _VALUE.findall(file.text)), ""]
        self._at = -1

    def time(self) -> float:
        self._at += 1
        if (value := to_number(self._values[self._at])) is None:
            raise self.unexpected("a number")
        return value

    def count(self) -> int:
        if (value := self.time()) < 0 or not value.is_integer():
            raise self.unexpected("a count")
        return int(value)

    def text(self) -> str:
        self._at += 1
        value = self._values[self._at]
        if not _is_text(value):
            raise self.unexpected("a text in quotes")
        return value[1:-1].replace('""', '"')

    name = text

    def entries(self, count: int, *, points: bool) -> list[Entry]:
        """Return the next entries: all at once, or one by one to find the place of a fault."""
        width = 2 if points else 3
        block = self._values[self._at + 1 : self._at + 1 + width * count]
        texts = block[width - 1 :: width]
        with suppress(ValueError):
            starts, ends = (list(map(float, block[n::width])) for n in (0, width - 2))
            labels = {text: text[1:-1].replace('""', '"') for text in set(texts)}
            if (
                len(texts) == count
                and all(map(_is_text, labels))
                and math.isfinite(sum(starts + ends))
            ):
                self._at += len(block)
                return list(zip(starts, ends, map(labels.__getitem__, texts), strict=True))
        return [entry(self, points=points) for _ in range(count)]

    def exists(self) -> bool:
        self._at += 1
        if self._values[self._at] not in ("<exists>", "<absent>"):
            raise self.unexpected("<exists>")
        return self._values[self._at] == "<exists>"

    def remain(self) -> bool:
        return bool(self._values[self._at + 1])

    def refuse_rest(self) -> NoReturn:
        self._at += 1
        raise self.unexpected("the end of the file, by the sizes that it states")

    def unexpected(self, wanted: str) -> PhonekitError:
        """Return the error for the value that was read last."""
        text, found = self._file.text, self._values[self._at]
        match = next(islice(_VALUE.finditer(text), self._at, None))
        line = text.count("\n", 0, match.start(1)) + 1
        instead = f"not {found[:40]!r}" if found else "but the file ends: it is truncated"
        return self._file.error(f"Expected {wanted}, {instead}. {_CURE}", line)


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

    def entries(self, count: int, *, points: bool) -> list[Entry]:
        return [entry(self, points=points) for _ in range(count)]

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


def _is_text(value: str) -> bool:
    return value.startswith('"') and value.count('"') % 2 == 0
