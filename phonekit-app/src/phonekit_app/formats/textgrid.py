"""Praat's TextGrid. All four of its forms are read, and the long text form is written."""

import re
from collections.abc import Sequence
from dataclasses import replace

from phonekit import LabelFile, LabelFormat, PhonekitError, Tier
from phonekit_app.formats.praat_values import (
    BINARY_MARK,
    BinaryValues,
    Entry,
    TextValues,
    Values,
    entry,
)
from phonekit_app.formats.trigraphs import as_praat_shows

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
        self.intervals: list[Entry] = []

    def tier(self) -> Tier:
        blank = [] if self.points else [(self.start, self.end, "")]  # as Praat fills an empty tier
        tier = Tier.from_intervals(self.name, self.intervals or blank)
        start = float(tier.starts.min(initial=self.start))
        end = float(tier.ends.max(initial=self.end))
        return as_praat_shows(replace(tier, start=start, end=end, points=self.points))


def _tier_by_tier(values: Values) -> list[Tier]:
    values.time(), values.time()
    tiers = []
    for _ in range(values.count() if values.exists() else 0):
        draft = _Draft(values)
        draft.intervals = values.entries(values.count(), points=draft.points)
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
        draft = drafts[number - 1]
        draft.intervals.append(entry(values, points=draft.points))
    return [draft.tier() for draft in drafts]


def _tier_text(number: int, tier: Tier) -> str:
    kind, unit = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
    times, labels = (tier.starts.tolist(), tier.labels) if tier.points else _without_gaps(tier)
    shown, quoted = list(map(str, times)), {label: _quoted(label) for label in set(labels)}
    if tier.points:
        entries = [
            f"        points [{n + 1}]:\n"
            f"            number = {shown[n]} \n"
            f"            mark = {quoted[label]} \n"
            for n, label in enumerate(labels)
        ]
    else:
        entries = [
            f"        intervals [{n + 1}]:\n"
            f"            xmin = {shown[n]} \n"
            f"            xmax = {shown[n + 1]} \n"
            f"            text = {quoted[label]} \n"
            for n, label in enumerate(labels)
        ]
    return (
        f'    item [{number}]:\n        class = "{kind}" \n        name = {_quoted(tier.name)} \n'
        f"        xmin = {float(tier.start)} \n        xmax = {float(tier.end)} \n"
        f"        {unit}: size = {len(entries)} \n"
    ) + "".join(entries)


def _without_gaps(tier: Tier) -> tuple[list[float], Sequence[str]]:
    """Return the edges and labels of intervals that fill the tier, as Praat expects."""
    edges, labels = [float(tier.start)], []
    for start, end, label in zip(
        tier.starts.tolist(), tier.ends.tolist(), tier.labels, strict=True
    ):
        if start > edges[-1]:
            edges.append(start)
            labels.append("")
        if end > edges[-1]:
            edges.append(end)
            labels.append(label)
    if edges[-1] < tier.end:
        return [*edges, float(tier.end)], [*labels, ""]
    return edges, labels


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
