"""Figures that compare a run's rows."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results, Row, Scores
from phonekit.host import value_name
from phonekit_app.report.figures.charts import (
    MOST_LINES,
    WIDTH,
    Line,
    add_legend,
    chart,
    line_chart,
)
from phonekit_app.report.score_tables import baseline_of, best_first, ordered_rows
from phonekit_app.report.style import GREY, wrapped

_MOST_SYSTEMS = 30
_UNKNOWN = (math.nan, math.nan)
_MARKERS = {"measured": "o", "published": "D", "baseline": "x"}
_COLOURS = {"measured": "C0", "published": "C1", "baseline": GREY}


class Systems(ReportFigure):
    """Each system's headline score with its interval, its baseline and the published figure."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        rows, title, headline = ordered_rows(results), "Systems", results.headline
        if len(rows) < 2:
            return
        if len(rows) > _MOST_SYSTEMS:
            title = f"The best {_MOST_SYSTEMS} of {len(rows)} systems"
            rows = best_first(results, rows)[:_MOST_SYSTEMS]
        series = {
            "measured": [_score(results, row) for row in rows],
            "published": [row.published.get(headline, math.nan) for row in rows],
            "baseline": [_score(results, baseline_of(results, row)) for row in rows],
        }
        series = {name: values for name, values in series.items() if not np.isnan(values).all()}
        names = [wrapped(row.variant, 34) for row in rows]
        pitch = 0.2 + 0.15 * max(name.count("\n") for name in names)
        height = 0.6 + max(pitch * len(rows), min(0.45 * len(rows), 2.5))
        figure, axes = chart(x=f"{headline}, with its 95% interval", size=(WIDTH, height))
        places = np.arange(len(rows))
        low, high = zip(*(row.intervals.get(headline, _UNKNOWN) for row in rows), strict=True)
        axes.hlines(places, low, high, linewidth=1.6)
        for name, values in series.items():
            axes.plot(values, places, _MARKERS[name], color=_COLOURS[name])
        axes.set_yticks(places, names)
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.grid()
        add_legend(figure, axes.lines, list(series))
        yield title, figure


class Sweep(ReportFigure):
    """The headline score against the swept setting that has the most values."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        rows = [row for row in results.rows if row.sweep]
        values: dict[str, dict[str, object]] = defaultdict(dict)
        for row in rows:
            for path, value in row.sweep.items():
                values[path][value_name(value)] = value
        path = max(values, key=lambda each: len(values[each]), default="")
        if len(values[path]) < 2:
            return
        numbers = {text: v for text, v in values[path].items() if isinstance(v, int | float)}
        even = len(numbers) == len(values[path]) and _fit_a_linear_axis(list(numbers.values()))
        order = list(values[path])
        if len(numbers) == len(order):
            order.sort(key=numbers.__getitem__)
        x = numbers if even else {text: index for index, text in enumerate(order)}
        curves = _curves([row for row in rows if path in row.sweep], path)
        lines = []
        for name, curve in list(curves.items())[:MOST_LINES]:
            texts = [text for text in order if text in curve]
            lines.append(_line(results, name, [x[t] for t in texts], [curve[t] for t in texts]))
        figure, axes = line_chart(lines, x=path, y=results.headline, places=() if even else order)
        if even and len(order) <= 10:
            axes.set_xticks([x[text] for text in order], order)
        part = f" (the first {MOST_LINES} of {len(curves)})" if len(curves) > MOST_LINES else ""
        yield f"{results.headline} against {path}{part}", figure


class Conditions(ReportFigure):
    """The headline score under each test condition."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        rows = [row for row in results.rows if row.conditions]
        names = list(dict.fromkeys(name for row in rows for name in row.conditions))
        if len(names) < 3:  # the table shows two as well as a line would
            return
        lines = [
            _line(results, row.variant, range(len(names)), list(map(row.conditions.get, names)))
            for row in (best_first(results, rows)[:MOST_LINES] if len(rows) > MOST_LINES else rows)
        ]
        figure, _ = line_chart(lines, x="test condition", y=results.headline, places=names)
        part = f" (the best {MOST_LINES})" if len(rows) > MOST_LINES else ""
        yield f"{results.headline} by test condition{part}", figure


def _score(results: Results, scores: Scores | None) -> float:
    return scores.metrics.get(results.headline, math.nan) if scores else math.nan


def _line(results: Results, name: str, x: Sequence[float], at: Sequence[Scores | None]) -> Line:
    band = [each.intervals.get(results.headline, _UNKNOWN) if each else _UNKNOWN for each in at]
    return Line(name, x, [_score(results, each) for each in at], band)


def _fit_a_linear_axis(values: Sequence[float]) -> bool:
    """Return whether the values are spread evenly enough, as 0.01, 0.1, 1 and 10 are not."""
    gaps = np.diff(sorted(values))
    return bool(gaps.max() <= 4 * gaps.min())


def _curves(rows: Sequence[Row], path: str) -> dict[str, dict[str, Row]]:
    """Return the rows by their other settings, then by their value of the one at `path`."""
    curves: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        others = (
            f"{k.rpartition('.')[2]}={value_name(v)}" for k, v in row.sweep.items() if k != path
        )
        curves[", ".join(others)][value_name(row.sweep[path])] = row
    return curves
