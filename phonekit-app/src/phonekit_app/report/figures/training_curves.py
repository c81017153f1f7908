"""Training curves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results
from phonekit_app.report.figures.charts import MOST_LINES, Line, line_chart

_MOST_POINTS = 500


class Training(ReportFigure):
    """Each curve in the first system's summaries, with a line for each fit."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        charts: dict[tuple[str, str], list[Line]] = defaultdict(list)
        for fit, summaries in enumerate(results.rows[0].summaries[:MOST_LINES], start=1):
            for component, summary in summaries.items():
                for name, values in summary.get("curves", {}).items():
                    if len(values) > 1:
                        charts[component, name].append(_thinned(f"fit {fit}", values))
        for (component, name), lines in charts.items():
            figure, axes = line_chart(lines, x="training step", y=name, dots=False)
            axes.locator_params(axis="x", integer=True)
            yield f"Training of {component}: {name}", figure


def _thinned(name: str, values: Sequence[float]) -> Line:
    """Return a curve with no more points than a figure can show."""
    steps = np.unique(np.linspace(0, len(values) - 1, _MOST_POINTS).astype(int)).tolist()
    return Line(name, [step + 1 for step in steps], [values[step] for step in steps])
