"""Figures of the first system's scores for each label and each speaker."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results
from phonekit_app.report.figures.charts import HEIGHT, WIDTH, chart, name_columns
from phonekit_app.report.style import INK, label_text

_MOST_NAMES = 70
_FEWEST_FOR_HISTOGRAM = 20
_MOST_IN_HALF_A_PAGE = 27


class PerLabel(ReportFigure):
    """A score for each phone or word, and how those scores are spread."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        drawn = []  # a label's accuracy and its recall are the same bars
        for measure, values in results.rows[0].details.get("per_label", {}).items():
            if len(values) > 1 and values not in drawn:
                drawn.append(values)
                yield f"{measure} by label", _bars(values, measure, "labels")[0]
                shares = all(0 <= value <= 1 for value in values.values())
                if len(drawn) == 1 and shares and len(values) >= _FEWEST_FOR_HISTOGRAM:
                    yield f"Labels by their {measure}", _histogram(values, measure)


class PerSpeaker(ReportFigure):
    """The headline score for each speaker, beside the pooled one."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        row = results.rows[0]
        if len(row.speakers) > 1:
            figure, axes = _bars(row.speakers, results.headline, "speakers")
            pooled = row.metrics.get(results.headline, math.nan)
            axes.axhline(pooled, color=INK, linestyle="--", linewidth=0.8)
            axes.text(1, pooled, " all", transform=axes.get_yaxis_transform(), va="center")
            yield f"{results.headline} by speaker", figure


def _histogram(values: Mapping[str, float], measure: str) -> Figure:
    """Return a chart of how many labels fall in each tenth of a share."""
    figure, axes = chart(x=measure, y="labels")
    axes.stairs(*np.histogram(list(values.values()), np.arange(11) / 10), fill=True)
    axes.locator_params(axis="y", integer=True)
    axes.grid(axis="y")
    return figure


def _bars(values: Mapping[str, float], measure: str, what: str) -> tuple[Figure, Axes]:
    """Return bars from highest to lowest, or one outline if they are too many to name."""
    ranked = sorted(values, key=lambda name: -np.nan_to_num(values[name], nan=-np.inf))
    heights = np.nan_to_num([values[name] for name in ranked])
    if len(ranked) > _MOST_NAMES:
        figure, axes = chart(x=f"{len(ranked)} {what}, from highest to lowest", y=measure)
        sampled = np.unique(np.linspace(0, len(ranked) - 1, 500).astype(int))
        axes.stairs(heights[sampled], [*sampled, len(ranked)], fill=True)
    else:
        width = WIDTH if len(ranked) <= _MOST_IN_HALF_A_PAGE else 2.1 * WIDTH
        figure, axes = chart(y=measure, size=(width, HEIGHT))
        axes.bar(range(len(ranked)), heights)
        name_columns(axes, [label_text(name) for name in ranked], width - 0.7)
    axes.grid(axis="y")
    return figure, axes
