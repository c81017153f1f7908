"""The confusion matrix."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from phonekit import Array, ReportFigure, Results
from phonekit_app.report import canvas

_MOST_LABELS = 64
_MOST_WITH_COUNTS = 14


def confusable_order(counts: Array) -> list[int]:
    """An order of the labels in which those that are taken for each other stand together.

    Pairs are joined from the most confused down, each if both are still at an end of a run.
    """
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    firsts, seconds = np.triu_indices(len(counts), 1)
    run_ending_in = {label: [label] for label in range(len(counts))}
    for pair in np.argsort(-(shares + shares.T)[firsts, seconds], kind="stable"):
        a, b = int(firsts[pair]), int(seconds[pair])
        left, right = run_ending_in.get(a), run_ending_in.get(b)
        if left and right and left is not right:
            run = (left if left[-1] == a else left[::-1]) + (
                right if right[0] == b else right[::-1]
            )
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
        names = [canvas.label_text(confusion["labels"][index]) for index in kept]

        side = max(min(len(names) * 0.22, 9.2), min(len(names) * 0.6, 3.6))
        left = canvas.inches(names) + 0.35
        turned = canvas.to_turn(names, side)
        bottom, key = max(canvas.inches(turned) + 0.35, 0.5), 0.75
        width, height = left + side + key, bottom + side + 0.1
        figure, axes = canvas.panel(width=width, height=height, left=left, bottom=bottom)
        axes.set_position((left / width, bottom / height, side / width, side / height))
        # The square root lets a confusion of a few per cent show.
        shade: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 1, "aspect": "auto"}
        axes.imshow(np.ma.masked_equal(np.sqrt(shares), 0), interpolation="none", **shade)
        lines = np.arange(len(names) + 1) - 0.5
        for draw in (axes.hlines, axes.vlines):
            draw(lines, lines[0], lines[-1], color=canvas.FAINT, linewidth=0.4)
        canvas.name_places(axes, "x", names, turned=turned)
        canvas.name_places(axes, "y", names)
        axes.set_xlabel("predicted")
        axes.set_ylabel("true")
        if len(names) <= _MOST_WITH_COUNTS:
            for row, column in np.argwhere(counts):
                colour = "white" if shares[row, column] > 0.35 else canvas.INK
                count = f"{counts[row, column]:.0f}"
                axes.text(column, row, count, ha="center", va="center", color=colour, size=7.5)

        place = ((left + side + 0.12) / width, bottom / height, 0.1 / width, min(side, 2) / height)
        scale = figure.add_axes(place, frame_on=False)
        scale.imshow(np.linspace(1, 0, 64)[:, None], extent=(0, 1, 0, 1), **shade)
        scale.set_xticks([])
        scale.set_yticks(np.sqrt([0, 0.1, 0.5, 1]), ["0", "10%", "50%", "100%"])
        scale.yaxis.tick_right()
        yield title, figure
