"""The confusion matrix."""

from collections.abc import Iterator

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from phonekit import Array, ReportFigure, Results
from phonekit_app.report.figures.charts import chart, name_columns
from phonekit_app.report.style import FAINT, INK, text_inches, tick_names

_MOST_LABELS = 64
_MOST_WITH_COUNTS = 14


def confusable_order(counts: Array) -> list[int]:
    """Return an order of the labels in which those that are taken for each other are neighbours.

    Pairs are joined from the most confused down, each if both are still at an end of a run.
    """
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    firsts, seconds = np.triu_indices(len(counts), 1)
    run_ending_in = {label: [label] for label in range(len(counts))}
    for pair in np.argsort(-(shares + shares.T)[firsts, seconds], kind="stable"):
        a, b = int(firsts[pair]), int(seconds[pair])
        left, right = run_ending_in.get(a), run_ending_in.get(b)
        if left and right and left is not right:
            run = left if left[-1] == a else left[::-1]
            run = run + (right if right[0] == b else right[::-1])
            del run_ending_in[a], run_ending_in[b]
            run_ending_in[run[0]] = run_ending_in[run[-1]] = run
    return next(iter(run_ending_in.values()))


class ConfusionMatrix(ReportFigure):
    """What each true label was taken for, as a share of its items."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        confusion = results.rows[0].details.get("confusion")
        if not confusion or len(confusion["labels"]) < 2:
            return
        counts, title = np.asarray(confusion["counts"]), "Confusion matrix"
        totals = counts.sum(axis=1)
        kept = np.sort(np.argsort(-totals, kind="stable")[:_MOST_LABELS])
        if len(kept) < len(totals):
            title += f" (the commonest {len(kept)} of {len(totals)} labels)"
        if len(kept) > _MOST_WITH_COUNTS:
            kept = kept[confusable_order(counts[np.ix_(kept, kept)])]
        counts = counts[np.ix_(kept, kept)]
        shares = counts / np.maximum(totals[kept, None], 1)
        names = tick_names([confusion["labels"][index] for index in kept], 12)
        yield title, _heat_map(names, counts, shares)


def _heat_map(names: list[str], counts: Array, shares: Array) -> Figure:
    side = max(min(len(names) * 0.22, 9.2), min(len(names) * 0.6, 3.6))
    margin = text_inches(names) + 0.4
    figure, axes = chart(x="predicted", y="true", size=(side + margin + 0.7, side + 0.5))
    # The square root lets a confusion of a few per cent show.
    shading = PowerNorm(0.5, vmin=0, vmax=1)
    image = axes.imshow(np.ma.masked_equal(shares, 0), "Blues", shading, interpolation="none")
    figure.colorbar(image, shrink=1.2 / side, ticks=[0, 0.1, 0.5, 1], format=PercentFormatter(1))
    lines = np.arange(len(names) + 1) - 0.5
    for draw in (axes.hlines, axes.vlines):
        draw(lines, lines[0], lines[-1], color=FAINT, linewidth=0.4)
    name_columns(figure, names, side)
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(length=0)
    for row, column in np.argwhere(counts) if len(names) <= _MOST_WITH_COUNTS else ():
        colour = "white" if shares[row, column] > 0.35 else INK
        count = f"{counts[row, column]:.0f}"
        axes.text(column, row, count, ha="center", va="center", color=colour, size=7.5)
    return figure
