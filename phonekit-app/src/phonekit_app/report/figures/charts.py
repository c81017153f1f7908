"""Blank axes and line charts, from which the report's figures are made."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phonekit_app.report.style import GREY, shortened, text_inches, tick_names, wrapped

WIDTH, HEIGHT = 5.2, 3.1  # inches
MOST_LINES = 8  # the palette's colours


class Line(NamedTuple):
    """One curve of a line chart. `band` holds the interval around each point."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    band: Sequence[tuple[float, float]] = ()
    baseline: bool = False


def chart(
    *, x: str = "", y: str = "", size: tuple[float, float] = (WIDTH, HEIGHT)
) -> tuple[Figure, Axes]:
    """Return a figure of `size` inches and its one pair of axes, labelled `x` and `y`."""
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot(xlabel=shortened(x, 60), ylabel=shortened(y))
    axes.locator_params(nbins=6)
    return figure, axes


def add_legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """Put a legend above the axes, in as many columns as fit, and make room for it."""
    columns = max(int(figure.get_figwidth() / (text_inches(names) + 0.5)), 1)
    figure.legend(handles, names, loc="outside upper center", ncols=columns)
    lines = sum(name.count("\n") + 1 for name in names)
    figure.set_figheight(figure.get_figheight() + 0.18 * (lines // columns))


def name_columns(figure: Figure, names: Sequence[str], inches: float) -> None:
    """Write names at x = 0, 1, 2... of axes that are about `inches` wide, and make room for them.

    A turned IPA letter may read as another, so a few long names are turned and the rest are not.
    """
    axes = figure.axes[0]
    wide = {name for name in names if text_inches([name]) + 0.02 > inches / len(names)}
    axes.set_xticks(range(len(names)), names)
    axes.set_xlim(-0.5, len(names) - 0.5)
    for text in axes.get_xticklabels():
        if text.get_text() in wide or len(wide) > len(names) / 8:
            text.set_rotation(90)
    figure.set_figheight(figure.get_figheight() + text_inches(wide))


def line_chart(
    lines: Sequence[Line], *, x: str, y: str, dots: bool = True, places: Sequence[str] = ()
) -> tuple[Figure, Axes]:
    """Return a chart of the lines. With `places`, x counts from zero through those names."""
    figure, axes = chart(x=x, y=y)
    for line in lines:
        look: dict[str, Any] = {"marker": "o" if dots else ""}
        if line.baseline:
            look = {"color": GREY, "linestyle": "--"}
        (drawn,) = axes.plot(line.x, line.y, **look)
        if line.band:
            low, high = zip(*line.band, strict=True)
            axes.fill_between(line.x, low, high, color=drawn.get_color(), alpha=0.12, linewidth=0)
    if places:
        name_columns(figure, tick_names(places, 24), WIDTH - 1)
    axes.grid(axis="y")
    if len(lines) > 1:
        add_legend(figure, axes.lines, [wrapped(line.name, 64) for line in lines])
    return figure, axes
