"""The first system's scores, taken apart by label and by speaker."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phonekit import ReportFigure, Results
from phonekit_app.report import canvas

_MOST_NAMES = 70
_FEWEST_FOR_HISTOGRAM = 20
_INCHES_PER_BAR = 0.15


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
            axes.axhline(pooled, color=canvas.INK, linestyle="--", linewidth=0.8)
            place = axes.get_yaxis_transform()
            axes.text(1, pooled, " all", transform=place, va="center")
            yield f"{results.headline} by speaker", figure


def _histogram(values: Mapping[str, float], measure: str) -> Figure:
    """How many labels fall in each tenth of a share."""
    figure, axes = canvas.panel()
    axes.stairs(*np.histogram(list(values.values()), np.arange(11) / 10), fill=True)
    axes.set(xlabel=canvas.shortened(measure), ylabel="labels", xlim=(0, 1))
    axes.locator_params(axis="y", integer=True)
    axes.grid(axis="y")
    return figure


def _bars(values: Mapping[str, float], measure: str, what: str) -> tuple[Figure, Axes]:
    """From highest to lowest. Too many to name are drawn as one outline."""
    ranked = sorted(values, key=lambda name: -np.nan_to_num(values[name], nan=-np.inf))
    heights = np.nan_to_num([values[name] for name in ranked])
    if len(ranked) > _MOST_NAMES:
        figure, axes = canvas.panel()
        sampled = np.unique(np.linspace(0, len(ranked) - 1, 500).astype(int))
        axes.stairs(heights[sampled], [*sampled, len(ranked)], fill=True)
        axes.set(xlabel=f"{len(ranked)} {what}, from highest to lowest", xlim=(0, len(ranked)))
    else:
        names = [canvas.label_text(name) for name in ranked]
        wide = len(names) * _INCHES_PER_BAR > canvas.WIDTH - 1.05
        width = canvas.WIDTH * (2.1 if wide else 1)
        turned = canvas.to_turn(names, width - 1.05)
        below = max(canvas.inches(turned) + 0.2, 0.35)
        figure, axes = canvas.panel(width=width, height=canvas.HEIGHT - 0.3 + below, bottom=below)
        # One artist for all bars: every other step is the gap between two.
        edges = (np.arange(len(names))[:, None] + [-0.38, 0.38]).ravel()
        axes.stairs(np.column_stack([heights, 0 * heights]).ravel()[:-1], edges, fill=True)
        canvas.name_places(axes, "x", names, turned=turned)
    axes.set_ylabel(canvas.shortened(measure))
    axes.grid(axis="y")
    return figure, axes
