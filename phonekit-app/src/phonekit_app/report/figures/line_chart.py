"""A chart of a few named lines, which several figures are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phonekit_app.report import canvas

MOST_LINES = len(canvas.COLOURS)


@dataclass(frozen=True)
class Line:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    band: Sequence[tuple[float, float]] = ()
    """The interval around each point."""
    baseline: bool = False


def line_chart(
    lines: Sequence[Line], *, x: str, y: str, dots: bool = True, places: Sequence[str] = ()
) -> tuple[Figure, Axes]:
    """With `places`, x counts from zero through these names."""
    names = [canvas.shortened(line.name, 40) for line in lines] if len(lines) > 1 else []
    places = [canvas.shortened(place, 20) for place in places]
    turned = canvas.to_turn(places, canvas.WIDTH - 1.3)
    extra = canvas.inches(turned)
    figure, axes = canvas.panel(height=canvas.HEIGHT + extra, bottom=0.5 + extra, legend=names)
    handles = []
    for line in lines:
        style: dict[str, Any] = {"color": canvas.GREY, "linestyle": "--"} if line.baseline else {}
        marker = "o" if dots and not line.baseline else ""
        (drawn,) = axes.plot(line.x, line.y, marker=marker, **style)
        handles.append(drawn)
        if line.band:
            low, high = zip(*line.band, strict=True)
            axes.fill_between(line.x, low, high, color=drawn.get_color(), alpha=0.12, linewidth=0)
    if places:
        canvas.name_places(axes, "x", places, turned=turned)
    axes.set_xlabel(canvas.shortened(x, 60))
    axes.set_ylabel(canvas.shortened(y))
    axes.grid(axis="y")
    if names:
        canvas.add_legend(figure, handles, names)
    return figure, axes
