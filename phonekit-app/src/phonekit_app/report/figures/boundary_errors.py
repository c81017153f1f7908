"""Figures of how near the boundaries are."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results, Row
from phonekit_app.report.figures.charts import MOST_LINES, Line, chart, line_chart
from phonekit_app.report.style import INK


class Tolerance(ReportFigure):
    """Scores against the tolerance: all of one system, or the first score of several."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        rows = [row for row in results.rows if "tolerance" in row.details]
        if not rows:
            return
        measures = [name for name in rows[0].details["tolerance"] if name != "ms"]
        first = results.headline if results.headline in measures else measures[0]
        several = 1 < len(rows) <= MOST_LINES
        if several:
            lines = [line for row in rows for line in _line(row, first, row.variant)]
        else:
            lines = [line for name in measures for line in _line(rows[0], name, name)]
        for row in results.baselines[:1]:
            name = row.variant if several else f"{first} of {row.variant}"
            lines += _line(row, first, name, baseline=True)
        y = first if several or len(measures) == 1 else "score"
        figure, axes = line_chart(lines, x="tolerance (± ms)", y=y, dots=False)
        axes.set(xlim=(0, None), ylim=(0, 1.02))
        yield "Score against tolerance", figure


class BoundaryErrors(ReportFigure):
    """A histogram of how early or late the boundaries are."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        errors = results.rows[0].details.get("errors")
        if not errors or len(errors["ms"]) < 2:
            return
        centres = np.asarray(errors["ms"], dtype=float)
        half = (centres[1] - centres[0]) / 2
        figure, axes = chart(x="← early · predicted − reference (ms) · late →", y="boundaries")
        axes.stairs(errors["counts"], [*(centres - half), centres[-1] + half], fill=True)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.locator_params(axis="y", integer=True)
        axes.grid(axis="y")
        # What lies beyond the bins gets a bar at each end, or it would seem not to exist.
        beyond = [errors.get("earlier", 0), errors.get("later", 0)]
        if not any(beyond):
            yield "Boundary errors", figure
            return
        places = centres[[0, -1]] + [-4 * half, 4 * half]
        bars = axes.bar(places, beyond, 2 * half, color="C1")
        axes.bar_label(bars, [f"{beyond[0]:,.0f}\nearlier", f"{beyond[1]:,.0f}\nlater"], padding=2)
        axes.margins(y=0.18)
        axes.set_xticks(np.linspace(centres[0], centres[-1], 5))
        share, limit = sum(beyond) / (sum(beyond) + sum(errors["counts"])), centres[-1] + half
        yield f"Boundary errors ({share:.1%} are beyond ±{limit:g} ms)", figure


def _line(row: Row, measure: str, name: str, *, baseline: bool = False) -> list[Line]:
    """Return a row's curve of one measure against the tolerance, if it has one."""
    curves = row.details.get("tolerance", {})
    if measure not in curves:
        return []
    return [Line(name, curves["ms"], curves[measure], baseline=baseline)]
