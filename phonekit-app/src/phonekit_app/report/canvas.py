"""The look of the figures, and blank ones to draw on.

Margins are worked out from the labels, since a layout engine would draw each figure twice.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from phonekit_app.report.plain_text import printable

# After Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b35c9b", "#e69f00", "#56b4e9", "#333333", "#8a7a1d")
INK, GREY, FAINT = "#1c2430", "#7d8794", "#e4e8ec"
MARK_COLOURS = {"hits": "#00875f", "misses": "#d55e00", "insertions": "#8f3fbf"}
WIDTH, HEIGHT, FONT_SIZE = 5.2, 3.1, 9.0

# DejaVu Sans comes with matplotlib and has IPA and Arabic. The others fill its gaps, if installed.
_SPARE_FONTS = ("Noto Sans", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label such as $x$ is text
    "text.usetex": False,
    "font.size": FONT_SIZE,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.use_mathtext": False,
    "axes.titley": 1.0,  # as with the labels in `panel`
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "svg.hashsalt": "phonekit",  # the same figure gives the same file
}


@contextmanager
def styled() -> Iterator[None]:
    """Figures are made and saved inside this."""
    installed = set(fontManager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _SPARE_FONTS if name in installed)]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}):
        yield


def shortened(text: object, most: int = 32) -> str:
    """One line of at most so many characters. Names tend to differ at their ends."""
    line = printable(" ".join(str(text).split()))
    return line if len(line) <= most else f"{line[: most // 3]}…{line[-(most * 2 // 3) :]}"


def inches(texts: Iterable[str], size: float = FONT_SIZE) -> float:
    """The width of the widest text."""
    font = FontProperties(size=size)
    measure = text_to_path.get_text_width_height_descent
    return max((float(measure(text, font, ismath=False)[0]) for text in set(texts)), default=0) / 72


def panel(
    *,
    width: float = WIDTH,
    height: float = HEIGHT,
    left: float = 0.8,
    bottom: float = 0.5,
    top: float = 0.1,
    legend: Sequence[str] = (),
) -> tuple[Figure, Axes]:
    """One pair of axes, with margins in inches and room above for a legend of these names."""
    legend_height = 0.2 * -(-len(legend) // _legend_columns(legend, width))
    top, height = top + legend_height, height + legend_height
    figure = Figure(figsize=(width, height))
    inner = (1 - (left + 0.25) / width, 1 - (bottom + top) / height)
    axes = figure.add_axes((left / width, bottom / height, *inner))
    axes.locator_params(nbins=6)
    # Fixed places spare matplotlib from measuring every tick.
    axes.xaxis.set_label_coords(0.5, (0.22 - bottom) / height / inner[1])
    axes.yaxis.set_label_coords((0.2 - left) / width / inner[0], 0.5)
    return figure, axes


def add_legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """A legend in the room that `panel` left for it."""
    columns = _legend_columns(names, figure.get_figwidth())
    options = {"borderaxespad": 0, "columnspacing": 1.4, "handletextpad": 0.5}
    figure.legend(handles, names, loc="upper center", ncols=columns, **options)


def to_turn(names: Sequence[str], width: float) -> set[str]:
    """Which names must run upwards to share a width in inches: the odd long one, or else all.

    A turned IPA letter may read as another, so as few are turned as looks tidy.
    """
    wide = {name for name in names if inches([name]) + 0.02 > width / len(names)}
    return wide if len(wide) <= len(names) / 8 else set(names)


def name_places(
    axes: Axes, side: str, names: Sequence[str], *, turned: Collection[str] = (), **text: Any
) -> None:
    """Write names at 0, 1, 2... along the side "x" or "y". Ticks would cost five times as much."""
    if side == "x":
        axes.set(xticks=[], xlim=(-0.5, len(names) - 0.5))
        place = axes.get_xaxis_text1_transform(4)[0]
        for index, name in enumerate(names):
            turn = 90 if name in turned else 0
            axes.text(index, 0, name, transform=place, ha="center", va="top", rotation=turn, **text)
    else:
        axes.set(yticks=[], ylim=(len(names) - 0.5, -0.5))
        place = axes.get_yaxis_text1_transform(4)[0]
        for index, name in enumerate(names):
            axes.text(0, index, name, transform=place, ha="right", va="center_baseline", **text)


def label_text(label: object) -> str:
    """A phone's label as a figure shows it."""
    return shortened(label, 12) or "(empty)"


def _legend_columns(names: Sequence[str], width: float) -> int:
    return max(min(int(width / (inches(names) + 0.5)), len(names)), 1)
