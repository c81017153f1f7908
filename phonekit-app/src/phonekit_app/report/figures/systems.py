"""Figures that compare a run's rows."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results, Row, Scores
from phonekit_app.report import canvas
from phonekit_app.report.figures.line_chart import MOST_LINES, Line, line_chart
from phonekit_app.report.score_tables import badness, baseline_of, ordered_rows

_MOST_SYSTEMS = 30
_UNKNOWN = (math.nan, math.nan)


class Systems(ReportFigure):
    """Each system's headline score with its interval, its baseline and the published figure."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        rows, title, headline = ordered_rows(results), "Systems", results.headline
        if len(rows) < 2:
            return
        if len(rows) > _MOST_SYSTEMS:
            title = f"The best {_MOST_SYSTEMS} of {len(rows)} systems"
            rows = _best(results, rows, _MOST_SYSTEMS)
        baselines = [baseline_of(results, row) for row in rows]
        series = {
            "measured": [_score(results, row) for row in rows],
            "published": [row.published.get(headline, math.nan) for row in rows],
            "baseline": [_score(results, baseline) for baseline in baselines],
        }
        series = {name: values for name, values in series.items() if not np.isnan(values).all()}
        names = [canvas.shortened(row.variant) for row in rows]
        figure, axes = canvas.panel(
            height=max(0.6 + 0.2 * len(rows), min(0.6 + 0.45 * len(rows), canvas.HEIGHT)),
            left=canvas.inches(names) + 0.2,
            legend=list(series),
        )
        places = np.arange(len(rows))
        low, high = zip(*(row.intervals.get(headline, _UNKNOWN) for row in rows), strict=True)
        axes.hlines(places, 0, 1, transform=axes.get_yaxis_transform(), color=canvas.FAINT, lw=0.6)
        axes.hlines(places, low, high, color=canvas.COLOURS[0], linewidth=1.6)
        looks = {
            "measured": ("o", canvas.COLOURS[0]),
            "published": ("D", canvas.COLOURS[1]),
            "baseline": ("x", canvas.GREY),
        }
        handles = [
            axes.plot(values, places, looks[name][0], color=looks[name][1])[0]
            for name, values in series.items()
        ]
        canvas.name_places(axes, "y", names)
        axes.set_xlabel(f"{headline}, with its 95% interval")
        axes.grid(axis="x")
        canvas.add_legend(figure, handles, list(series))
        yield title, figure


class Sweep(ReportFigure):
    """The headline score against the swept setting that has the most values."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        rows = [row for row in results.rows if row.sweep]
        values: dict[str, dict[str, object]] = defaultdict(dict)
        for row in rows:
            for path, value in row.sweep.items():
                values[path][str(value)] = value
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
            for row in _best(results, rows, MOST_LINES)
        ]
        figure, _ = line_chart(lines, x="test condition", y=results.headline, places=names)
        part = f" (the best {MOST_LINES})" if len(rows) > MOST_LINES else ""
        yield f"{results.headline} by test condition{part}", figure


def _score(results: Results, scores: Scores | None) -> float:
    return scores.metrics.get(results.headline, math.nan) if scores else math.nan


def _best(results: Results, rows: Sequence[Row], count: int) -> list[Row]:
    if len(rows) <= count:
        return list(rows)
    return sorted(rows, key=lambda r: badness(results, results.headline, _score(results, r)))[
        :count
    ]


def _line(results: Results, name: str, x: Sequence[float], at: Sequence[Scores | None]) -> Line:
    band = [each.intervals.get(results.headline, _UNKNOWN) if each else _UNKNOWN for each in at]
    return Line(name, x, [_score(results, each) for each in at], band)


def _fit_a_linear_axis(values: Sequence[float]) -> bool:
    """Not so for 0.01, 0.1, 1 and 10, which are better evenly spaced."""
    gaps = np.diff(sorted(values))
    return bool(gaps.max() <= 4 * gaps.min())


def _curves(rows: Sequence[Row], path: str) -> dict[str, dict[str, Row]]:
    """Rows that differ only in the setting at `path`, by the other settings and by its value."""
    curves: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        curves[_without(row, path)][str(row.sweep[path])] = row
    return curves


def _without(row: Row, path: str) -> str:
    return ", ".join(f"{k.rpartition('.')[2]}={v}" for k, v in row.sweep.items() if k != path)
