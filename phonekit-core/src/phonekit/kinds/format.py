"""Label formats: a file's bytes to tiers, and tiers to text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from phonekit.data import Tier, decode
from phonekit.errors import PhonekitError
from phonekit.kinds.component import Component

UNNAMED = "labels"
"""The name of a tier whose file gives it none. It answers to any name that a user asks for."""


class UntimedError(PhonekitError):
    """A file that holds no times, such as a transcript. Beside a recording it is no fault."""


@dataclass(frozen=True)
class LabelFile:
    """A file that a `LabelFormat` is to read.

    Args:
        path: Where it lies.
        data: Its bytes.
        rate: The sample rate in Hz of its recording, where that is known.
        duration: Likewise, the recording's length in seconds.
        recording: Likewise, the recording's file.
        rate_is_given: Whether the user set `rate`, with `--rate`. It then wins over any guess.

    >>> list(LabelFile(Path("a.lab"), b"0 1 k\\r\\n").lines())
    [(1, '0 1 k')]
    """

    path: Path
    data: bytes
    rate: int | None = None
    duration: float | None = None
    recording: Path | None = None
    rate_is_given: bool = False

    @cached_property
    def text(self) -> str:
        """Its content, decoded from whatever encoding it has, with Unix line ends."""
        return decode(self.data, self.path)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the lines that are not blank, stripped, each after its number."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if stripped := line.strip():
                yield number, stripped

    def time(self, text: str, line: int) -> float:
        """Return a field as a number, or raise the error that names its `line`."""
        if (value := to_number(text)) is None:
            raise self.error(f"Expected a time, not {text[:40]!r}. Correct it.", line)
        return value

    def error(self, message: str, line: int | None = None) -> PhonekitError:
        """Return an error whose message begins with the file and the line."""
        return PhonekitError(f"{self.path}{f', line {line}' if line else ''}: {message}")

    def untimed(self, why: str) -> UntimedError:
        """Return the error that says that this file holds no times."""
        return UntimedError(f"{self.path} holds no times: {why}")


def to_number(text: str) -> float | None:
    """Return a finite number that has a decimal point or comma, or else None.

    >>> to_number("0,25"), to_number("nan")
    (0.25, None)
    """
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class LabelFormat(Component):
    """One kind of label file.

    A reader gives the intervals as they stand. The app sorts them, repairs rounding errors and
    holds them against the audio. A writer gets tiers that are in order.

    >>> class Marks(LabelFormat):
    ...     suffixes = (".marks",)
    ...
    ...     def read(self, file):
    ...         times = [file.time(text, line) for line, text in file.lines()]
    ...         return [Tier.from_boundaries(times[:-1], times[-1])]
    >>> Marks().read(LabelFile(Path("a.marks"), b"0,2\\n0.5"))[0].ends.tolist()
    [0.2, 0.5]
    """

    kind: ClassVar[str] = "format"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """Those that it reads: in lower case, with the dot."""
    written: ClassVar[tuple[str, ...]] = ()
    """Those that it writes."""
    many_recordings: ClassVar[bool] = False
    """Whether a file may hold a whole corpus. Such a format has `read_many` and `write_many`."""
    many_tiers: ClassVar[bool] = False
    """Whether it can write more than one tier of a recording."""
    many_speakers: ClassVar[bool] = False
    """Whether it can write one tier for each speaker, though not `many_tiers`."""
    states_extent: ClassVar[bool] = False
    """Whether a file says where its tiers start and end. Otherwise they span the recording."""
    sparse: ClassVar[bool] = False
    """Whether it is usual to label only a moment of a long recording."""

    def recognises(self, file: LabelFile) -> bool:
        """Whether the content is of this format. Asked only where the suffix does not tell."""
        return False

    def read(self, file: LabelFile) -> list[Tier]:
        """Return the tiers, with times in seconds."""
        raise NotImplementedError

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        """Return the tiers of each recording, by its name or path without a suffix."""
        return {file.path.stem: self.read(file)}

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        """Return the file's text. `rate` is the recording's, if it is known."""
        raise NotImplementedError

    def write_many(self, recordings: Mapping[str, Sequence[Tier]], rate: int | None) -> str:
        """Return the text of a file that holds the tiers of several recordings, by name."""
        (tiers,) = recordings.values()
        return self.write(tiers, rate)

    def write_to(
        self, file: LabelFile, recordings: Mapping[str, Sequence[Tier]], source: Path | None
    ) -> str | Iterator[str]:
        """Return a file's text, or yield it in pieces if it may be large.

        Define this for such a format, or one that links to its recording or keeps other content.

        Args:
            file: The path to be written and its recording. Its `data` is empty.
            recordings: The tiers of each recording, by its name.
            source: The user's own label file, if the new one is to keep its content.
        """
        return self.write_many(recordings, file.rate)

    def chosen(self, tiers: Sequence[Tier], made: Sequence[Tier]) -> Sequence[Tier]:
        """Return which of a recording's `tiers` to write when a command has `made` some of them.

        `made` has one tier for each speaker, with any words as its `parent`.
        """
        return tiers if self.many_tiers else made
