"""What the headings and cells of a table of intervals mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from phonekit import LabelFile, to_number
from phonekit_app.formats.csv_file import FILE_COLUMNS, column_name
from phonekit_app.formats.tier_names import unit_named

_HEADINGS = {
    "start": ("start", "begin", "onset", "tmin", "xmin", "from", "t1", "beg"),
    "end": ("end", "stop", "offset", "tmax", "xmax", "to", "t2"),
    "duration": ("duration", "dur", "length"),
    "tier": ("tier", "tier name"),
    "file": FILE_COLUMNS,
    "speaker": ("speaker", "participant"),
    "confidence": ("confidence",),
}
# The smallest unit first: a row's times are those of its phone, not of the word around it.
_LABELS = (
    *("label", "phone", "phoneme", "ipa", "sampa", "x sampa", "arpabet", "segment", "symbol"),
    *("vowel", "consonant", "text", "annotation", "word"),
)
_REMARKS = re.compile(r"(note|comment|remark)s?|id|index|row|no|n|nr|number|unnamed \d+|")
_NO_VALUE = {"", "na", "n/a", "nan", "?", "-", "--undefined--"}
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), "s"),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), "ms"),
    **dict.fromkeys(("sample", "samples"), "samples"),
}
_FILLERS = {"time", "in", "hh", "mm", "ss"}
CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)")
_ELAN_TIMES = {
    "c": re.compile(r"\d+:\d\d:\d\d[.,]\d+"),
    "s": re.compile(r"\d+[.,]\d+"),
    "m": re.compile(r"\d+"),
    "f": re.compile(r"\d+(?::\d\d){3}"),  # frames of video, which are too coarse to use
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(?:\1\d{3})*([.,]\d+)?")


@dataclass(frozen=True)
class Column:
    """A column's place from 0, and the unit that its heading names, if any."""

    index: int
    unit: str | None = None

    def time(self, cell: str, file: LabelFile, line: int) -> float:
        """Return a cell in seconds or, where the heading names no unit, as the number it is."""
        # A mark that may be the decimal one is taken for that, except in whole samples.
        per_second = 1000 if self.unit == "ms" else 1
        if self.unit != "samples" and (number := to_number(cell)) is not None:
            return number / per_second
        cell = cell.strip()
        if clock := CLOCK.fullmatch(cell):
            hours, minutes, seconds = (file.time(part or "0", line) for part in clock.groups())
            return round(3600 * hours + 60 * minutes + seconds, 9)
        if grouped := _GROUPED.fullmatch(cell):
            cell = cell.replace(grouped[1], "")
        if self.unit != "samples":
            return file.time(cell, line) / per_second
        if file.rate is None:
            raise file.error("Its times are in samples. Put the audio beside it, or give --rate.")
        return file.time(cell, line) / file.rate


def columns_of(header: list[str]) -> dict[str, Column]:
    """Return the columns that a header gives a role, but for the label's; none without times."""
    named = _named(header)
    columns = {
        role: column
        for role, names in _HEADINGS.items()
        if (column := next((named[name] for name in names if name in named), None))
    }
    if "start" in columns and "end" in columns:  # "start (ms), end" names one unit for both
        unit = columns["start"].unit or columns["end"].unit
        for role in ("start", "end"):
            columns[role] = Column(columns[role].index, columns[role].unit or unit)
    return columns if "start" in columns and columns.keys() & {"end", "duration"} else {}


def label_columns(
    header: list[str], rows: Sequence[list[str]], file: LabelFile
) -> dict[str, Column]:
    """Return the column of the labels, and that of the tiers if it is headed `type`, as MFA's is.

    The labels are under the best-known heading that has text, or else in the one other column
    that has. Where that leaves a doubt, the error names the columns.
    """
    roles, found = columns_of(header), {}
    named = _named(header)
    timed = {name for role in ("start", "end", "duration") for name in _HEADINGS[role]}
    spare = {
        name: {row[column.index].strip() for row in rows if column.index < len(row)}
        for name, column in named.items()
        if all(column.index != each.index for each in roles.values()) and name not in timed
    }
    if "tier" not in roles and any(map(unit_named, spare.get("type", ()))):
        found["tier"] = named["type"]
        del spare["type"]
    known = [name for base in _LABELS for name in (base, f"{base}s") if name in spare]
    if {"label", "phone"} & spare.keys():  # which may be empty, or SAMPA's 2 and 9
        known = [name for name in known if name != "word"]
    filled = [name for name in spare if any(spare[name]) and not _REMARKS.fullmatch(name)]
    texts = [name for name in filled if not all(map(_is_number, spare[name]))]
    for candidates in (
        [name for name in known if name in texts][:1],
        [name for name in known if name in ("label", "phone") and name in filled][:1],
        [name for name in texts if name != "word"],
        known[:1],
        filled or [name for name in spare if any(spare[name]) and name],
    ):
        if len(candidates) == 1:
            return found | {"label": named[candidates[0]]}
        if candidates:
            listed = ", ".join(repr(header[named[name].index].strip()) for name in candidates)
            raise file.error(f"The labels may be in any of {listed}. Head that column 'label'.")
    return found


def elan_columns(cells: list[str]) -> dict[str, Column]:
    """Return the columns of a row of ELAN's tab-delimited export, or none if it is not one.

    After the tier and perhaps the participant come the start, the end and perhaps the duration,
    each in the same forms: on a clock, in seconds or in milliseconds. Then comes the label.
    """
    forms = "".join(
        next((form for form, pattern in _ELAN_TIMES.items() if pattern.fullmatch(cell)), "-")
        for cell in cells
    )
    if not (row := re.match(r"--?(c?s?m?f?(?<!-))\1(\1(?=.))?(?=.)", forms)) or row[1] == "f":
        return {}
    (start, end), unit = row.span(1), "ms" if row[1][0] == "m" else "s"
    times = {"start": Column(start, unit), "end": Column(end, unit)}
    return times | {"tier": Column(0), "label": Column(row.end())}


def _named(header: list[str]) -> dict[str, Column]:
    """Return the columns by their headings, less the words that name a unit."""
    named: dict[str, Column] = {}
    for index, cell in enumerate(header):
        words = column_name(cell).split()
        unit = "s" if "ss" in words else next((_UNITS[w] for w in words if w in _UNITS), None)
        name = " ".join(word for word in words if word not in _UNITS and word not in _FILLERS)
        named.setdefault(name, Column(index, unit))
    return named


def _is_number(cell: str) -> bool:
    return cell.casefold() in _NO_VALUE or to_number(cell) is not None
