"""Tables with one interval in each row, for spreadsheets, R and pandas."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, normalised, to_number
from phonekit_app.formats.columns import CLOCK, Column, columns_of, elan_columns, label_columns
from phonekit_app.formats.csv_file import Row, csv_text, rows_from, unguarded
from phonekit_app.formats.repairs import SAME_TIME, roughly
from phonekit_app.formats.scored import Scored, scored_tier
from phonekit_app.formats.suffixes import without_media_suffix
from phonekit_app.formats.tier_names import distinct_names, words_above
from phonekit_app.formats.trigraphs import as_praat_shows
from phonekit_app.formats.units import Unit, bare_unit, sample_unit

HEADER = ("file", "speaker", "tier", "label", "start", "end", "duration", "word", "confidence")
WHISPER_HEADER = re.compile(r'\s*"?start"? ?\t ?"?end"? ?\t ?"?text"?\s*\n', re.IGNORECASE)
"""How Whisper's TSV begins. Its times are milliseconds."""
_WITHOUT_HEADER = {"start": Column(0), "end": Column(1), "label": Column(2)}
_TWO_TIMES = re.compile(r'"?-?[\d.,]{1,30}(?:[eE][-+]?\d+)?"?[\t;,] ?"?-?[\d.]')
_SNIFFED_ROWS = 30
_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)

Columns = dict[str, Column]
Entries = dict[tuple[str, str], list[Scored]]
"""One recording's rows, by speaker and tier."""


class Table(LabelFormat):
    """CSV or TSV with a start, an end and a label, and perhaps a tier and a file."""

    suffixes = (".csv", ".tsv", ".txt")
    written = (".csv",)
    many_recordings = True
    many_tiers = True

    def recognises(self, file: LabelFile) -> bool:
        first = next(file.lines(), (0, ""))[1]
        if rows_from(file, _is_header) or elan_columns(first.split("\t")):
            return True
        # With tabs these are Audacity's labels, and "1,000,000 came." alone is a transcript.
        plain = "\t" not in first and (
            bool(re.search(r"\d\.\d", first)) or "\n" in file.text.strip()
        )
        return plain and _headless_rows(file) is not None

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        columns, rows = _body(file)
        entries: dict[str, Entries] = {}
        spellings: dict[tuple[str, str], str] = {}
        lists: dict[tuple[str, ...], list[Scored]] = {}
        names = (_names(columns, role, rows, file) for role in ("file", "tier", "speaker"))
        for key, interval in zip(
            zip(*names, strict=True), _intervals(columns, rows, file), strict=True
        ):
            if (own := lists.get(key)) is None:
                name, (_, tier, speaker) = without_media_suffix(key[0]) or file.path.stem, key
                title = spellings.setdefault((name, tier.casefold()), tier or UNNAMED)
                own = entries.setdefault(name, {}).setdefault((speaker, title), [])
                lists[key] = own
            own.append(interval)
        unit = _unit(file, columns, rows, entries)
        recordings = {name: _tiers(tiers, unit) for name, tiers in entries.items()}
        if WHISPER_HEADER.match(file.text):
            return {n: [roughly(t, file.duration) for t in each] for n, each in recordings.items()}
        return recordings

    def write_many(self, recordings: Mapping[str, Sequence[Tier]], rate: int | None) -> str:
        rows = (table_rows(name, None, tiers, tiers) for name, tiers in recordings.items())
        return csv_text(HEADER, chain.from_iterable(rows))


def table_rows(
    name: str, speaker: str | None, shown: Sequence[Tier], tiers: Sequence[Tier]
) -> Iterator[tuple[object, ...]]:
    """Yield rows under `HEADER` for the `shown` ones of a recording's tiers."""
    for title, tier in zip(map(normalised, distinct_names(shown)), shown, strict=True):
        scores = [math.nan] * len(tier) if tier.scores is None else tier.scores.tolist()
        words = _enclosing(tier, words_above(tier, tiers))
        for (start, end, label), word, score in zip(tier, words, scores, strict=True):
            confidence = "" if math.isnan(score) else score
            yield name, speaker, title, label, start, end, round(end - start, 9), word, confidence


def _enclosing(tier: Tier, words: Tier | None) -> list[str]:
    """Return the word that encloses each interval's middle."""
    if not words:
        return [""] * len(tier)
    middles = (tier.starts + tier.ends) / 2
    found = np.searchsorted(words.starts, middles, "right") - 1
    inside = (found >= 0) & (middles < words.ends[found])
    return [words.labels[n] if ok else "" for n, ok in zip(found.tolist(), inside, strict=True)]


def _body(file: LabelFile) -> tuple[Columns, list[Row]]:
    """Return the columns by role, and the rows under any header."""
    if rows := rows_from(file, _is_header):
        header = next(rows)[1]
        columns = columns_of(header)
        body = _without_summaries(columns, list(_as_wide_as(header, rows, file)))
        return columns | label_columns(header, [cells for _, cells in body], file), body
    if columns := elan_columns(next(file.lines(), (0, ""))[1].split("\t")):
        # ELAN quotes nothing.
        return columns, [(number, line.split("\t")) for number, line in file.lines()]
    if (rows := _headless_rows(file)) is None:
        raise file.untimed("a table needs columns named start, end and label.")
    body = list(_as_wide_as(list(_WITHOUT_HEADER), rows, file))
    return _WITHOUT_HEADER, _without_summaries(_WITHOUT_HEADER, body)


def _headless_rows(file: LabelFile) -> Iterator[Row] | None:
    """Return the rows from the first with a time, if most lines start with two."""
    timed = [bool(_TWO_TIMES.match(line)) for _, line in islice(file.lines(), _SNIFFED_ROWS)]
    return rows_from(file, _is_interval) if 2 * sum(timed) > len(timed) else None


def _without_summaries(columns: Columns, rows: list[Row]) -> list[Row]:
    """Return the rows less those at the foot that sum up the others.

    The word "total" in a tier of words is told from them by starting after the first row.
    """

    def start(row: Row) -> str:
        return _cells(columns["start"], [row])[0].strip()

    def sums_up(row: Row) -> bool:
        at, first = to_number(start(row)), to_number(start(rows[0]))
        later = CLOCK.fullmatch(start(row)) if at is None else at not in (0, first)
        return not later and any(_SUMMARY.fullmatch(cell.strip()) for cell in row[1])

    count = len(rows)
    while count > 1 and sums_up(rows[count - 1]):
        count -= 1
    return rows[:count]


def _as_wide_as(header: list[str], rows: Iterator[Row], file: LabelFile) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
            cure = "Put a cell that holds the separator in quotes."
            raise file.error(f"Expected {len(header)} cells, not {len(cells)}. {cure}", line)
        if cells != header:  # it comes again where tables were joined
            yield line, cells


def _cells(column: Column | None, rows: list[Row]) -> list[str]:
    """Return a column's cells, which are empty where a row or the table lacks it."""
    if column is None:
        return [""] * len(rows)
    index = column.index
    own = [cells[index] if index < len(cells) else "" for _, cells in rows]
    return list(map(unguarded, own)) if "'" in "".join(own) else own


def _names(columns: Columns, role: str, rows: list[Row], file: LabelFile) -> list[str]:
    """Return each row's file, tier or speaker. Merged cells would leave some without."""
    cells = _cells(columns.get(role), rows)
    names = list(map({cell: normalised(cell) for cell in set(cells)}.__getitem__, cells))
    if role != "speaker" and any(names) and not all(names):
        line = rows[[bool(name) for name in names].index(not names[0])][0]
        raise file.error(f"Some rows name a {role} and some none. Fill them in.", line)
    return names


def _intervals(columns: Columns, rows: list[Row], file: LabelFile) -> Iterator[Scored]:
    starts, ends = columns["start"], columns.get("end") or columns["duration"]
    used = (starts, ends, columns.get("label"), columns.get("confidence"))
    cells = (_cells(column, rows) for column in used)
    for (line, _), first, last, label, confidence in zip(rows, *cells, strict=True):
        start, end = starts.time(first, file, line), ends.time(last, file, line)
        if "end" not in columns:
            end = round(start + end, 9)
        if start - end > SAME_TIME:
            cure = "Correct the times, and write them without a mark between thousands."
            raise file.error(f"It ends ({end:.7g}) before it starts ({start:.7g}). {cure}", line)
        score = to_number(confidence) if confidence else None
        yield start, end, label, math.nan if score is None else score


def _unit(file: LabelFile, columns: Columns, rows: list[Row], entries: dict[str, Entries]) -> Unit:
    """Return the unit that the entries are still in, after `Column.time`."""
    if len(entries) != 1:
        file = replace(file, duration=None)
    intervals = [row[:3] for each in entries.values() for tier in each.values() for row in tier]
    timing = [columns[role] for role in ("start", "end" if "end" in columns else "duration")]
    if timing[0].unit == "samples" and (rate := file.rate):
        unit = sample_unit(file, [(a * rate, b * rate, label) for a, b, label in intervals])
        return Unit(unit.per_second / rate, unit.notes)
    on_clock = (CLOCK.fullmatch(cells[timing[0].index].strip()) for _, cells in rows[-1:])
    if any(column.unit for column in timing) or any(on_clock):
        return Unit(1)
    whole = all(a % 1 == b % 1 == 0 and not 0 < b - a < 10 for a, b, _ in intervals)
    if whole and WHISPER_HEADER.match(file.text):  # whose steps are 10 ms or more
        return Unit(1000)
    return bare_unit(file, intervals, "name the unit in the headings, as in start_ms or start_s")


def _is_header(cells: list[str]) -> bool:
    return bool(columns_of(cells))


def _is_interval(cells: list[str]) -> bool:
    three = len(cells) >= 3 and not any(cells[3:])
    return three and any(to_number(cell) is not None for cell in cells[:2])


def _tiers(entries: Entries, unit: Unit) -> list[Tier]:
    """Return a recording's tiers. Where it has several speakers, each has tiers of their own."""
    several = len({speaker for speaker, _ in entries}) > 1
    tiers = []
    for (speaker, name), rows in entries.items():
        tier = unit.in_seconds(scored_tier(f"{speaker} - {name}" if several else name, rows))
        tiers.append(replace(as_praat_shows(tier), points=bool((tier.starts == tier.ends).all())))
    return tiers
