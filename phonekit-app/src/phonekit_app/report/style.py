"""The style of all figures, and the fitting of users' names into them."""

import textwrap
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from phonekit_app.report.control_characters import printable

INK, GREY, FAINT = "#1c2430", "#7d8794", "#e4e8ec"
MARK_COLOURS = {"hits": "#00875f", "misses": "#d55e00", "insertions": "#8f3fbf"}

_LONGEST_NAME = 180  # characters
_STYLE_SHEET = Path(__file__).parent / "templates" / "figures.mplstyle"
# DejaVu Sans comes with matplotlib and has IPA and Arabic. The others fill its gaps, if installed.
_FONTS = ("DejaVu Sans", "Noto Sans", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")


def figure_style() -> AbstractContextManager[None]:
    """Return the matplotlib context in which figures are made and saved."""
    installed = fontManager.get_font_names()
    fonts = [name for name in _FONTS if name in installed]
    return matplotlib.rc_context({"font.family": fonts}, fname=_STYLE_SHEET)


def shortened(text: object, most: int = 32) -> str:
    """Return the text as one line of at most `most` characters, cut in the middle.

    >>> shortened("recordings/session 12/anna", 12)
    'reco… 12/anna'
    """
    line = printable(" ".join(str(text).split()))
    return line if len(line) <= most else f"{line[: most // 3]}…{line[-(most * 2 // 3) :]}"


def tick_names(names: Sequence[object], most: int) -> list[str]:
    """Return names cut to `most` characters, or left longer if two would then be alike.

    >>> tick_names(["take 1 of the interview", "take 2 of the interview", ""], 12)
    ['take 1 of the interview', 'take 2 of the interview', '(empty)']
    """
    cut = [shortened(name, most) or "(empty)" for name in names]
    if len(set(cut)) == len(set(names)) or most >= _LONGEST_NAME:
        return cut
    return tick_names(names, 2 * most)


def wrapped(text: str, width: int) -> str:
    """Return a system's name in lines of at most `width` characters."""
    return textwrap.fill(shortened(text, _LONGEST_NAME), width)


def text_inches(texts: Iterable[str]) -> float:
    """Return the width of the widest text in inches, in the current font."""
    font, measure = FontProperties(), text_to_path.get_text_width_height_descent
    lines = {line for text in texts for line in text.splitlines()}
    return max((float(measure(line, font, ismath=False)[0]) for line in lines), default=0) / 72
