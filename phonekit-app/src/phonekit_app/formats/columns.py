"""What the headings and cells of a table of intervals mean."""

import re
from dataclasses import dataclass

from phonekit import LabelFile, to_number
from phonekit_app.formats.csv_file import FILE_COLUMNS, column_name

_HEADINGS = {
    "start": ("start", "begin", "onset", "tmin", "xmin", "from", "t1", "beg"),
    "end": ("end", "stop", "offset", "tmax", "xmax", "to", "t2"),
    "duration": ("duration", "dur", "length"),
    "label": ("label", "text", "annotation", "phone", "phoneme", "segment", "symbol", "word"),
    "tier": ("tier", "tier name", "type"),
    "file": FILE_COLUMNS,
    "speaker": ("speaker",),
    "confidence": ("confidence",),
}
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), "s"),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), "ms"),
    **dict.fromkeys(("sample", "samples"), "samples"),
}
_FILLERS = {"time", "in", "hh", "mm", "ss"}
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(?:\1\d{3})*([.,]\d+)?")


@dataclass(frozen=True)
class Column:
    index: int
    unit: str = "s"

    def seconds(self, cell: str, file: LabelFile, line: int) -> float:
        cell = cell.strip()
        if clock := _CLOCK.fullmatch(cell):
            hours, minutes, seconds = (file.time(part or "0", line) for part in clock.groups())
            return round(3600 * hours + 60 * minutes + seconds, 9)
        # A mark that may be the decimal one is taken for that, except in whole samples.
        grouped = _GROUPED.fullmatch(cell)
        if grouped and (self.unit == "samples" or to_number(cell) is None):
            cell = cell.replace(grouped[1], "")
        if self.unit != "samples":
            return file.time(cell, line) / (1000 if self.unit == "ms" else 1)
        if file.rate is None:
            raise file.error("Its times are in samples. Put the audio beside it, or give --rate.")
        return file.time(cell, line) / file.rate


def columns_of(header: list[str]) -> dict[str, Column]:
    """The columns that are understood, by role; none unless they give a start and an end."""
    named: dict[str, Column] = {}
    for index, cell in enumerate(header):
        words = column_name(cell).split()
        unit = "s" if "ss" in words else next((_UNITS[w] for w in words if w in _UNITS), "s")
        name = " ".join(word for word in words if word not in _UNITS and word not in _FILLERS)
        named.setdefault(name, Column(index, unit))
    columns = {
        role: column
        for role, names in _HEADINGS.items()
        if (column := next((named[name] for name in names if name in named), None))
    }
    if "start" not in columns or not columns.keys() & {"end", "duration"}:
        return {}
    taken = {column.index for column in columns.values()}
    spare = [column for name, column in named.items() if name and column.index not in taken]
    return {"label": spare[0]} | columns if len(spare) == 1 else columns
