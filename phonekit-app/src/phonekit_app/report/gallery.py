"""The figures of a run as files."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from phonekit import PhonekitError, ReportFigure, Results, build
from phonekit.host import Entry, registry, replacing
from phonekit_app.report import figures
from phonekit_app.report.style import GREY, figure_style

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class SavedFigure(NamedTuple):
    """A figure's title, file, width and height, and the registered name of what drew it."""

    title: str
    path: Path
    inches: tuple[float, float]
    maker: str


def save_figures(
    results: Results, folder: Path, *, format: str = "svg"
) -> tuple[list[SavedFigure], list[str]]:
    """Write each registered figure that suits the run, as `phonekit.report.gallery` describes.

    A figure that fails costs only itself: its fault is returned as a message.
    """
    saved: list[SavedFigure] = []
    faults = []
    with figure_style():
        for entry in _in_page_order():
            try:
                for title, inches, content in _rendered(entry, results, format):
                    path = _free_name(folder, title, format, saved)
                    with replacing(path) as partial:
                        partial.write_bytes(content)
                    saved.append(SavedFigure(title, path, inches, entry.name))
            except PhonekitError as error:
                faults.append(str(error) if str(entry) in str(error) else f"The {entry}: {error}")
    return saved, faults


def _in_page_order() -> list[Entry]:
    """Return the report's own figures in their order, then other plugins' by name."""
    ours = list(figures.phonekit_figures())
    entries = {entry.name: entry for entry in registry().entries("figure")}
    return [entries[name] for name in dict.fromkeys([*ours, *entries]) if name in entries]


def _rendered(
    entry: Entry, results: Results, format: str
) -> Iterator[tuple[str, tuple[float, float], bytes]]:
    """Yield the title, size in inches and file content of each figure that an entry draws."""
    maker = build(ReportFigure, entry.name)
    with maker.blamed():
        for title, figure in maker.draw(results):
            if results.synthetic:
                figure.text(1, 0, "synthetic speech", size=6, color=GREY, ha="right", va="bottom")
            content = io.BytesIO()
            figure.savefig(content, format=format, dpi=200, metadata=_UNDATED.get(format))
            yield str(title), (figure.get_figwidth(), figure.get_figheight()), content.getvalue()


def _free_name(folder: Path, title: str, format: str, saved: list[SavedFigure]) -> Path:
    """Return a file name made of the title, numbered if an earlier figure has taken it."""
    stem = "-".join(re.findall(r"[a-z0-9]+", title.partition(" (")[0].lower()))[:60] or "figure"
    taken = {each.path for each in saved}
    numbered = (folder / f"{stem}-{number}.{format}" for number in range(2, len(saved) + 2))
    return next(path for path in (folder / f"{stem}.{format}", *numbered) if path not in taken)
