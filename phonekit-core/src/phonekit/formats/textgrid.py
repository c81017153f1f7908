"""Praat's TextGrid. All four of its forms are read, and the long text form is written."""

import re
from collections.abc import Iterator, Sequence

from phonekit.data.tier import Tier
from phonekit.errors import PhonekitError
from phonekit.formats.praat_values import BINARY_MARK, BinaryValues, TextValues, Values
from phonekit.kinds.format import LabelFile, LabelFormat

_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_MARK = re.compile(f'"(ooTextFile|{_CHRONOLOGICAL})')


class TextGrid(LabelFormat):
    """Praat's TextGrid: long, short, chronological or binary."""

    suffixes = (".textgrid", ".txt")
    written = (".textgrid",)
    many_tiers = True
    states_extent = True

    def recognises(self, file: LabelFile) -> bool:
        return file.data.startswith(BINARY_MARK) or bool(_MARK.search(file.text, 0, 100))

    def read(self, file: LabelFile) -> list[Tier]:
        if not self.recognises(file):
            what = "is not a TextGrid" if file.data else "is empty"
            raise file.error(f"This file {what}. Save it again from Praat.")
        values = BinaryValues(file) if file.data.startswith(BINARY_MARK) else TextValues(file)
        if (kind := values.name()) == _CHRONOLOGICAL:
            return _chronological(values)
        if kind.startswith("ooTextFile"):
            kind = values.name()
        if kind != "TextGrid":
            raise file.error(f"This holds a {kind[:40]!r}. Save the TextGrid alone from Praat.")
        return _tier_by_tier(values)

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        start, end = min(tier.start for tier in tiers), max(tier.end for tier in tiers)
        if end <= start:
            raise PhonekitError("A TextGrid must have a duration, and these labels have none.")
        head = (
            'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
            f"xmin = {float(start)} \nxmax = {float(end)} \n"
            f"tiers? <exists> \nsize = {len(tiers)} \nitem []: \n"
        )
        return head + "".join(_tier_text(number, tier) for number, tier in enumerate(tiers, 1))


class _Draft:
    """A tier whose intervals are still being read."""

    def __init__(self, values: Values) -> None:
        kind = values.name()
        if kind not in ("IntervalTier", "TextTier"):
            raise values.unexpected('"IntervalTier" or "TextTier"')
        self.points = kind == "TextTier"
        self.name, self.start, self.end = values.text(), values.time(), values.time()
        self.intervals: list[tuple[float, float, str]] = []

    def read_interval(self, values: Values) -> None:
        start = values.time()
        self.intervals.append((start, start if self.points else values.time(), values.text()))

    def tier(self) -> Tier:
        blank = [] if self.points else [(self.start, self.end, "")]  # as Praat fills an empty tier
        tier = Tier.from_intervals(self.name, self.intervals or blank)
        start = float(tier.starts.min(initial=self.start))
        end = float(tier.ends.max(initial=self.end))
        return Tier(self.name, tier.starts, tier.ends, tier.labels, start, end, points=self.points)


def _tier_by_tier(values: Values) -> list[Tier]:
    values.time(), values.time()
    tiers = []
    for _ in range(values.count() if values.exists() else 0):
        draft = _Draft(values)
        for _ in range(values.count()):
            draft.read_interval(values)
        tiers.append(draft.tier())
    if values.remain():
        values.refuse_rest()
    return tiers


def _chronological(values: Values) -> list[Tier]:
    values.time(), values.time()
    drafts = [_Draft(values) for _ in range(values.count())]
    while values.remain():
        if not 1 <= (number := values.count()) <= len(drafts):
            raise values.unexpected("the number of a tier")
        drafts[number - 1].read_interval(values)
    return [draft.tier() for draft in drafts]


def _tier_text(number: int, tier: Tier) -> str:
    if tier.points:
        kind, unit = "TextTier", "points"
        entries = [f"number = {at} \n{'':12}mark = {_quoted(mark)}" for at, _, mark in tier]
    else:
        kind, unit = "IntervalTier", "intervals"
        entries = [
            f"xmin = {start} \n{'':12}xmax = {end} \n{'':12}text = {_quoted(label)}"
            for start, end, label in _without_gaps(tier)
        ]
    return (
        f'    item [{number}]:\n        class = "{kind}" \n        name = {_quoted(tier.name)} \n'
        f"        xmin = {float(tier.start)} \n        xmax = {float(tier.end)} \n"
        f"        {unit}: size = {len(entries)} \n"
    ) + "".join(f"{'':8}{unit} [{n}]:\n{'':12}{entry} \n" for n, entry in enumerate(entries, 1))


def _without_gaps(tier: Tier) -> Iterator[tuple[float, float, str]]:
    """Praat expects a tier's intervals to fill it."""
    reached = float(tier.start)
    for interval in tier:
        if interval.start > reached:
            yield reached, interval.start, ""
        yield interval
        reached = interval.end
    if reached < tier.end:
        yield reached, float(tier.end), ""


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
