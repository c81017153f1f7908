"""Tables with one interval in each row, for spreadsheets, R and pandas."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, normalised, to_number
from phonekit_app.formats.columns import Column, columns_of
from phonekit_app.formats.csv_file import Row, print_csv, rows_from, unguarded
from phonekit_app.formats.repairs import SAME_TIME
from phonekit_app.formats.suffixes import without_media_suffix
from phonekit_app.formats.tier_names import words_above

HEADER = ("file", "speaker", "tier", "label", "start", "end", "duration", "word", "confidence")
_WITHOUT_HEADER = {"start": Column(0), "end": Column(1), "label": Column(2)}

Entry = tuple[float, float, str, float]


class Table(LabelFormat):
    """CSV or TSV with a start, an end and a label, and perhaps a tier and a file."""

    suffixes = (".csv", ".tsv", ".txt")
    written = (".csv",)
    many_recordings = True
    many_tiers = True

    def recognises(self, file: LabelFile) -> bool:
        return rows_from(file, _is_header) is not None

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        columns, rows = _body(file)
        entries: dict[str, dict[tuple[str, str], list[Entry]]] = {}
        named: dict[str, bool] = {}
        spellings: dict[tuple[str, str], str] = {}
        for line, cells in rows:
            cell = defaultdict(str, _by_role(columns, cells))
            for role in ("file", "tier"):  # a row of totals has none, nor have merged cells
                cell[role] = normalised(cell[role])
                if named.setdefault(role, bool(cell[role])) != bool(cell[role]):
                    raise file.error(f"Some rows name a {role} and some none. Fill them in.", line)
            name = without_media_suffix(cell["file"]) or file.path.stem
            title = spellings.setdefault((name, cell["tier"].casefold()), cell["tier"] or UNNAMED)
            tier = normalised(cell["speaker"]), title
            entry = _entry(columns, cell, file, line)
            entries.setdefault(name, {}).setdefault(tier, []).append(entry)
        return {name: _tiers(tiers) for name, tiers in entries.items()}

    def write_many(self, recordings: Mapping[str, Sequence[Tier]], rate: int | None) -> str:
        text = io.StringIO()
        rows = (table_rows(name, None, tiers, tiers) for name, tiers in recordings.items())
        print_csv(text, HEADER, chain.from_iterable(rows))
        return text.getvalue()


def table_rows(
    name: str, speaker: str | None, shown: Sequence[Tier], tiers: Sequence[Tier]
) -> Iterator[tuple[object, ...]]:
    """Rows under `HEADER` for some of a recording's tiers. A word encloses an interval's middle."""
    seen: dict[str, int] = defaultdict(int)
    for tier in shown:
        title = normalised(tier.name) or UNNAMED
        count = seen[title.casefold()] = seen[title.casefold()] + 1
        title += f"-{count}" * (count > 1)
        scores = [math.nan] * len(tier) if tier.scores is None else tier.scores.tolist()
        words = _enclosing(tier, words_above(tier, tiers))
        for (start, end, label), word, score in zip(tier, words, scores, strict=True):
            confidence = "" if math.isnan(score) else score
            yield name, speaker, title, label, start, end, round(end - start, 9), word, confidence


def _enclosing(tier: Tier, words: Tier | None) -> list[str]:
    if not words:
        return [""] * len(tier)
    middles = (tier.starts + tier.ends) / 2
    found = np.searchsorted(words.starts, middles, "right") - 1
    inside = (found >= 0) & (middles < words.ends[found])
    return [words.labels[n] if ok else "" for n, ok in zip(found.tolist(), inside, strict=True)]


def _body(file: LabelFile) -> tuple[dict[str, Column], Iterator[Row]]:
    if rows := rows_from(file, _is_header):
        header = next(rows)[1]
        return columns_of(header), _as_wide_as(header, rows, file)
    first = next(file.lines(), (0, ""))[1]
    rows = rows_from(file, lambda cells: _is_interval(cells) and cells[0].strip() in first)
    if rows is None:
        raise file.untimed("a table needs columns named start, end and label.")
    return _WITHOUT_HEADER, _as_wide_as(list(_WITHOUT_HEADER), rows, file)


def _as_wide_as(header: list[str], rows: Iterator[Row], file: LabelFile) -> Iterator[Row]:
    for line, cells in rows:
        if any(map(str.strip, cells[len(header) :])):
            cure = "Put a cell that holds the separator in quotes."
            raise file.error(f"Expected {len(header)} cells, not {len(cells)}. {cure}", line)
        if cells != header:  # it comes again where tables were joined
            yield line, cells


def _entry(columns: dict[str, Column], cell: dict[str, str], file: LabelFile, line: int) -> Entry:
    start = columns["start"].seconds(cell["start"], file, line)
    if "end" in columns:
        end = columns["end"].seconds(cell["end"], file, line)
    else:
        end = round(start + columns["duration"].seconds(cell["duration"], file, line), 9)
    if start - end > SAME_TIME:
        cure = "Correct the times, and write them without a mark between thousands."
        raise file.error(f"It ends ({end:.7g} s) before it starts ({start:.7g} s). {cure}", line)
    score = to_number(cell["confidence"]) if cell["confidence"] else None
    return start, end, cell["label"], math.nan if score is None else score


def _is_header(cells: list[str]) -> bool:
    return bool(columns_of(cells))


def _is_interval(cells: list[str]) -> bool:
    return len(cells) == 3 and None not in map(to_number, cells[:2])


def _by_role(columns: dict[str, Column], cells: list[str]) -> dict[str, str]:
    return {role: unguarded(cells[c.index]) for role, c in columns.items() if c.index < len(cells)}


def _tiers(entries: dict[tuple[str, str], list[Entry]]) -> list[Tier]:
    """Where a recording has several speakers, each has tiers of their own."""
    several = len({speaker for speaker, _ in entries}) > 1
    tiers = []
    for (speaker, name), rows in entries.items():
        tier = Tier.from_intervals(
            f"{speaker} - {name}" if several else name, (row[:3] for row in rows)
        )
        scores = np.array([row[3] for row in rows])
        points = bool((tier.starts == tier.ends).all())
        tiers.append(
            replace(tier, scores=None if np.isnan(scores).all() else scores, points=points)
        )
    return tiers
