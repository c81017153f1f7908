"""Figures of the first system's scores for each label and each speaker."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results
from phonekit_app.report.breakdowns import Breakdown, by_label, by_speaker
from phonekit_app.report.figures.charts import HEIGHT, WIDTH, chart, name_columns
from phonekit_app.report.style import INK, tick_names

_MOST_BARS, _MOST_IN_HALF_A_PAGE = 70, 27
_FEWEST_FOR_HISTOGRAM = 20


class PerLabel(ReportFigure):
    """A score for each phone or word, and how those scores are spread."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        for index, breakdown in enumerate(by_label(results)):
            yield _bars(breakdown)
            values = [value for _, value in breakdown.scores]
            are_shares = min(values) >= 0 and max(values) <= 1
            if index == 0 and are_shares and len(values) >= _FEWEST_FOR_HISTOGRAM:
                figure, axes = chart(x=breakdown.measure, y="labels")
                axes.stairs(*np.histogram(values, np.arange(11) / 10), fill=True)
                axes.locator_params(axis="y", integer=True)
                axes.grid(axis="y")
                yield f"Labels by their {breakdown.measure}", figure


class PerSpeaker(ReportFigure):
    """The headline score for each speaker, beside the pooled one."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        for breakdown in by_speaker(results):
            title, figure = _bars(breakdown)
            axes, pooled = figure.axes[0], results.rows[0].metrics.get(results.headline, math.nan)
            axes.axhline(pooled, color=INK, linestyle="--", linewidth=0.8)
            axes.text(1, pooled, " all", transform=axes.get_yaxis_transform(), va="center")
            yield title, figure


def _bars(breakdown: Breakdown) -> tuple[str, Figure]:
    """Return a title and a chart of named bars: the worst first, and as many as can be named."""
    names, heights = zip(*breakdown.scores[:_MOST_BARS], strict=True)
    width = WIDTH if len(names) <= _MOST_IN_HALF_A_PAGE else 2.1 * WIDTH
    figure, axes = chart(y=breakdown.measure, size=(width, HEIGHT))
    axes.bar(range(len(names)), heights)
    name_columns(figure, tick_names(names, 24), width - 0.7)
    axes.grid(axis="y")
    count = len(breakdown.scores)
    part = f" (the {breakdown.order} {len(names)} of {count})" if count > len(names) else ""
    return breakdown.title + part, figure
