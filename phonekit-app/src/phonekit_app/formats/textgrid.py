"""Praat's TextGrid. All four of its forms are read, and the long text form is written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from phonekit import FloatArray, LabelFile, LabelFormat, PhonekitError, Tier
from phonekit_app.formats.praat_values import (
    BINARY_MARK,
    BinaryValues,
    Entries,
    Entry,
    TextValues,
    Values,
    as_columns,
    entry,
)
from phonekit_app.formats.trigraphs import as_praat_shows

_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_START = 'File type = "ooTextFile"'
_BATCH = 1_000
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
        if file.data.startswith(BINARY_MARK):
            return _tiers(file, BinaryValues(file))
        if file.data.startswith(_START.encode()) and b"\r" not in file.data:
            # Most are UTF-8, where decoding only the labels saves a third of the time.
            with suppress(UnicodeDecodeError):
                return _tiers(file, TextValues(file, file.data))
        if not self.recognises(file):
            what = "is not a TextGrid" if file.data else "is empty"
            raise file.error(f"This file {what}. Save it again from Praat.")
        return _tiers(file, TextValues(file, file.text.encode()))

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        return "".join(_grid_text(tiers))

    def write_to(
        self, file: LabelFile, recordings: Mapping[str, Sequence[Tier]], source: Path | None
    ) -> Iterator[str]:
        (tiers,) = recordings.values()
        return _grid_text(tiers)


class _Draft:
    """What a file says of a tier before its intervals."""

    def __init__(self, values: Values) -> None:
        kind = values.name()
        if kind not in ("IntervalTier", "TextTier"):
            raise values.unexpected('"IntervalTier" or "TextTier"')
        self.points = kind == "TextTier"
        self.name, self.start, self.end = values.text(), values.time(), values.time()

    def tier(self, entries: Entries) -> Tier:
        if not entries[2] and not self.points:  # Praat fills an empty tier
            entries = as_columns([(self.start, self.end, "")])
        starts, ends, labels = entries
        start, end = float(starts.min(initial=self.start)), float(ends.max(initial=self.end))
        tier = Tier(self.name, starts, ends, tuple(labels), start, end, points=self.points)
        return as_praat_shows(tier)


def _tiers(file: LabelFile, values: Values) -> list[Tier]:
    if (kind := values.name()) == _CHRONOLOGICAL:
        return _chronological(values)
    if kind.startswith("ooTextFile"):
        kind = values.name()
    if kind != "TextGrid":
        raise file.error(f"This holds a {kind[:40]!r}. Save the TextGrid alone from Praat.")
    return _tier_by_tier(values)


def _tier_by_tier(values: Values) -> list[Tier]:
    values.time(), values.time()
    tiers = []
    for _ in range(values.count() if values.exists() else 0):
        draft = _Draft(values)
        tiers.append(draft.tier(values.entries(values.count(), points=draft.points)))
    if values.remain():
        values.refuse_rest()
    return tiers


def _chronological(values: Values) -> list[Tier]:
    values.time(), values.time()
    drafts = [_Draft(values) for _ in range(values.count())]
    entries: list[list[Entry]] = [[] for _ in drafts]
    while values.remain():
        if not 1 <= (number := values.count()) <= len(drafts):
            raise values.unexpected("the number of a tier")
        entries[number - 1].append(entry(values, points=drafts[number - 1].points))
    return [draft.tier(as_columns(own)) for draft, own in zip(drafts, entries, strict=True)]


def _grid_text(tiers: Sequence[Tier]) -> Iterator[str]:
    start, end = min(tier.start for tier in tiers), max(tier.end for tier in tiers)
    if end <= start:
        raise PhonekitError("A TextGrid must have a duration, and these labels have none.")
    yield (
        f'{_START}\nObject class = "TextGrid"\n\n'
        f"xmin = {float(start)} \nxmax = {float(end)} \n"
        f"tiers? <exists> \nsize = {len(tiers)} \nitem []: \n"
    )
    for number, tier in enumerate(tiers, 1):
        yield from _tier_text(number, tier)


def _tier_text(number: int, tier: Tier) -> Iterator[str]:
    """Yield a tier's text in parts."""
    kind, unit = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
    times, labels = (tier.starts, tier.labels) if tier.points else _without_gaps(tier)
    yield (
        f'    item [{number}]:\n        class = "{kind}" \n        name = {_quoted(tier.name)} \n'
        f"        xmin = {float(tier.start)} \n        xmax = {float(tier.end)} \n"
        f"        {unit}: size = {len(labels)} \n"
    )
    quoted = {label: _quoted(label) for label in set(labels)}
    for done in range(0, len(labels), _BATCH):
        shown = list(map(repr, times[done : done + _BATCH + 1].tolist()))
        texts = map(quoted.get, labels[done : done + _BATCH])
        rows = zip(count(done + 1), shown, shown if tier.points else shown[1:], texts)
        if tier.points:
            yield "".join(
                f"        points [{n}]:\n            number = {at} \n            mark = {text} \n"
                for n, at, _, text in rows
            )
        else:
            yield "".join(
                f"        intervals [{n}]:\n            xmin = {start} \n"
                f"            xmax = {end} \n            text = {text} \n"
                for n, start, end, text in rows
            )


def _without_gaps(tier: Tier) -> tuple[FloatArray, Sequence[str]]:
    """Return the edges and labels of intervals that fill the tier, as Praat expects."""
    all_edges = np.append(tier.starts, tier.end)
    if all_edges[0] == tier.start and np.array_equal(all_edges[1:], tier.ends):
        return all_edges, tier.labels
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
        return np.array([*edges, tier.end]), [*labels, ""]
    return np.array(edges), labels


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
