"""The tables of a run's scores, apart from the format in which they are printed."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phonekit import Results, Row, Scores, counted

BEST = "best"
SYNTHETIC = (
    "The speech is synthetic (the demo corpus): these scores show that the system works, "
    "not how well it does on real speech."
)
_AT_TOLERANCE = re.compile(r"(.+)_([\d.]+)ms")
_FEW_TOLERANCES = 2


class Cell(NamedTuple):
    """A formatted score with its confidence interval, and whether it is its column's best."""

    value: str = ""
    interval: str = ""
    best: bool = False


class Column(NamedTuple):
    """A heading and a cell for each line of a table."""

    head: str
    cells: list[Cell]
    aside: bool = False
    """Whether it comments on the column before, and must stay beside it."""


class Table(NamedTuple):
    """A first column of `names` under the heading `head`, then the columns of scores."""

    title: str
    head: str
    names: list[str]
    columns: list[Column]
    baselines: int = 0
    """How many of the last lines are baselines."""
    minor: bool = False
    """Whether its intervals may go where space is short."""
    chosen: int | None = None
    """The line of a sweep's winner."""

    def lines(self) -> list[tuple[str, list[Cell]]]:
        """Return each line's name and cells."""
        return [(name, [c.cells[i] for c in self.columns]) for i, name in enumerate(self.names)]


def number(value: float | None, sign: str = "") -> str:
    """Return a score as text: three decimals for a share, fewer for milliseconds or a count.

    >>> number(0.12345), number(12.345), number(None)
    ('0.123', '12.3', '')
    """
    if value is None or math.isnan(value):
        return ""
    decimals = 3 if abs(value) < 10 else 1 if abs(value) < 1000 else 0
    return f"{value:{sign}z.{decimals}f}"


def badness(results: Results, metric: str, value: float | None) -> float:
    """Return a key that sorts a metric's values from best to worst."""
    if value is None or math.isnan(value):
        return math.inf
    return value if metric in results.lower_is_better else -value


def best_first(results: Results, rows: Iterable[Row]) -> list[Row]:
    """Return the rows sorted by their headline score on the test part."""
    headline = results.headline
    return sorted(rows, key=lambda row: badness(results, headline, row.metrics.get(headline)))


def ordered_rows(results: Results) -> list[Row]:
    """Return the rows as tables list them: ranked if the recipe asks for it, else in its order."""
    return best_first(results, results.rows) if results.ranked else results.rows


def baseline_of(results: Results, row: Row) -> Row | None:
    """Return the baseline that was scored on the same data as the row."""
    pairs = zip(results.rows, results.baselines, strict=False)
    return next((baseline for each, baseline in pairs if each is row), None)


def tolerances(row: Row) -> dict[str, float]:
    """Return the tolerance in ms of each of a row's scores that has one."""
    return dict(row.details.get("tolerance_ms", {}))


def tables(results: Results) -> list[Table]:
    """Return a run's tables, the headline's first.

    One system has a line for each score; several systems have a line each.
    """
    rows = ordered_rows(results)
    if len(rows) == 1:
        found = [_one_system(results, rows[0])]
    else:
        found = [_comparison(results, rows), _other_scores(results, rows)]
    found += [*_by_tolerance(results, rows), _conditions(results, rows)]
    return [table for table in found if table.columns]


def label_table(row: Row) -> Table:
    """Return a row's scores for each phone or word. It has no columns if no metric gave any."""
    measures = row.details.get("per_label", {})
    labels = sorted({label for values in measures.values() for label in values})
    columns = [_plain(name, map(values.get, labels)) for name, values in measures.items()]
    return Table("Each label", "label", labels, _filled(columns))


def remarks(results: Results) -> list[str]:
    """Return the sentences that go under the tables."""
    found = _tolerance_remarks(results.rows)
    if any(row.against_best for row in results.rows):
        found.append(
            "'vs best' is the paired difference from the best system on the test part: "
            "where its interval holds zero, the test set cannot tell the two apart."
        )
    if any(row.published for row in results.rows):
        found.append("Published figures are on the authors' own data and protocol.")
    if lower := [name for name in _score_names(results.rows) if name in results.lower_is_better]:
        found.append(f"Lower is better for {', '.join(lower)}.")
    if results.winner:
        found.append(f"Chosen on the development part: {results.winner}.")
    elif any(row.sweep for row in results.rows):
        found.append("The sweep has no winner: that is chosen on a development part (split.dev).")
    if results.skipped:
        found.append(f"Skipped {counted(len(results.skipped), 'file')}.")
    return [*found, *results.notes]


def _tolerance_remarks(rows: list[Row]) -> list[str]:
    """Return a sentence for each tolerance, naming the scores and rows unless it is for all."""
    found = []
    for ms in sorted({ms for row in rows for ms in tolerances(row).values()}):
        users = [row for row in rows if ms in tolerances(row).values()]
        scores = [name for name, each in tolerances(users[0]).items() if each == ms]
        which = "" if set(scores) >= set(users[0].metrics) else f" for {', '.join(scores)}"
        whose = "" if len(users) == len(rows) else f" in {'; '.join(r.variant for r in users)}"
        found.append(f"The tolerance is ±{ms:g} ms{which}{whose}.")
    return found


def _one_system(results: Results, row: Row) -> Table:
    names = sorted(_score_names([row]), key=lambda name: name != results.headline)
    columns = [Column(row.variant, [_cell(row, name) for name in names])]
    if baseline := baseline_of(results, row):
        head = f"baseline: {baseline.variant}"
        columns.append(_plain(head, (baseline.metrics.get(name) for name in names)))
    columns.append(_plain("development", map(row.development.get, names)))
    columns.append(_plain("published", map(row.published.get, names)))
    return Table("Scores", "score", names, _filled(columns))


def _comparison(results: Results, rows: list[Row]) -> Table:
    headline = results.headline
    baselines = [baseline_of(results, row) for row in rows]
    columns = [
        Column(headline, _compared(results, rows, headline)),
        _plain("published", (row.published.get(headline) for row in rows)),
        _plain("baseline", (each.metrics.get(headline) if each else None for each in baselines)),
        Column("vs best", [_difference(row) for row in rows]),
        _plain("development", (row.development.get(headline) for row in rows)),
        _plain("× real time", (row.speed for row in rows)),
    ]
    names = [row.variant for row in rows]
    chosen = names.index(results.winner) if results.winner in names else None
    if results.ranked:
        names = [f"{rank}. {name}" for rank, name in enumerate(names, start=1)]
    return Table("Systems", "system", names, _filled(columns), chosen=chosen)


def _other_scores(results: Results, rows: list[Row]) -> Table:
    baselines = _shown_baseline(results)
    lines = [*rows, *baselines.values()]
    columns = []
    for name in _score_names(rows):
        if name != results.headline:
            columns += _with_published(name, [(line, name) for line in lines])
    names = [*(row.variant for row in rows), *baselines]
    return Table("Other scores", "system", names, columns, len(baselines), minor=True)


def _by_tolerance(results: Results, rows: list[Row]) -> list[Table]:
    """Return a table for each system that is scored at many tolerances, with a line for each."""
    swept = _swept(_all_names(rows)).values()
    scores = dict.fromkeys(score for score, _ in swept)
    steps = sorted({ms for _, ms in swept}, key=float)
    found = []
    for system, row in ({row.variant: row for row in rows} | _shown_baseline(results)).items():
        columns = []
        for score in scores:
            columns += _with_published(score, [(row, f"{score}_{ms}ms") for ms in steps])
        found.append(Table(f"{system}, by tolerance", "ms", steps, columns, minor=True))
    return found


def _with_published(head: str, scores: list[tuple[Row, str]]) -> list[Column]:
    published = [Cell(number(row.published.get(name))) for row, name in scores]
    own = Column(head, [_cell(row, name) for row, name in scores])
    return [own, *_filled([Column("published", published, aside=True)])]


def _conditions(results: Results, rows: list[Row]) -> Table:
    headline = results.headline
    rows = [row for row in rows if row.conditions]
    baselines = {name: row for name, row in _shown_baseline(results).items() if row.conditions}
    columns = []
    for condition in dict.fromkeys(name for row in rows for name in row.conditions):
        cells = _compared(results, [row.conditions.get(condition) for row in rows], headline)
        cells += [_cell(row.conditions.get(condition), headline) for row in baselines.values()]
        columns.append(Column(condition, cells))
    names = [*(row.variant for row in rows), *baselines]
    return Table(f"{headline} by test condition", "system", names, columns, len(baselines))


def _shown_baseline(results: Results) -> dict[str, Row]:
    """Return the first system's baseline, under a name that says so if the others' differ."""
    if not results.baselines:
        return {}
    first = results.baselines[0]
    alike = all(each.metrics == first.metrics for each in results.baselines)
    whose = "" if alike else f" of {results.rows[0].variant}"
    return {f"baseline{whose}: {first.variant}": first}


def _all_names(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in (*row.metrics, *row.published)))


def _score_names(rows: Iterable[Row]) -> list[str]:
    """Return the names of the scores that are not in the tables by tolerance."""
    names = _all_names(rows)
    swept = _swept(names)
    return [name for name in names if name not in swept]


def _swept(names: list[str]) -> dict[str, tuple[str, str]]:
    """Return {"f1_10ms": ("f1", "10"), ...} if such scores come at more than a few tolerances."""
    matches = map(_AT_TOLERANCE.fullmatch, names)
    found = {m[0]: (m[1], m[2]) for m in matches if m and m[1] in names}
    return found if len({ms for _, ms in found.values()}) > _FEW_TOLERANCES else {}


def _cell(scores: Scores | None, name: str, *, best: bool = False) -> Cell:
    if scores is None:
        return Cell()
    return Cell(number(scores.metrics.get(name)), interval(scores.intervals.get(name)), best)


def _compared(results: Results, lines: Sequence[Scores | None], name: str) -> list[Cell]:
    """Return a cell of the score `name` for each line, with the best one marked."""
    keys = [badness(results, name, line.metrics.get(name) if line else None) for line in lines]
    best = min(keys) if len(set(keys)) > 1 else None
    return [_cell(line, name, best=key == best) for line, key in zip(lines, keys, strict=True)]


def _difference(row: Row) -> Cell:
    if row.against_best is None:
        return Cell()
    if not any(row.against_best):
        return Cell(BEST)
    value, *ends = row.against_best
    return Cell(number(value, "+"), interval(ends, "+"))


def interval(ends: Sequence[float] | None, sign: str = "") -> str:
    """Return a confidence interval as `[low, high]`, or nothing if there is none."""
    texts = [number(end, sign) for end in ends or ()]
    return f"[{', '.join(texts)}]" if any(texts) else ""


def _plain(head: str, values: Iterable[float | None]) -> Column:
    return Column(head, [Cell(number(value)) for value in values])


def _filled(columns: list[Column]) -> list[Column]:
    return [column for column in columns if any(cell.value for cell in column.cells)]
