"""A run's report.html: one file that holds its own figures, sound and script."""

import logging
from pathlib import Path

from phonekit import PhonekitError, Results
from phonekit.host import dump_yaml
from phonekit_app.formats.destination import write_text
from phonekit_app.report.breakdowns import by_label, by_speaker, confused_pairs
from phonekit_app.report.examples import examples
from phonekit_app.report.gallery import SavedFigure, save_figures
from phonekit_app.report.headline import headline_tiles
from phonekit_app.report.jinja import render
from phonekit_app.report.media import data_url
from phonekit_app.report.table_formats import html_table, latex_table, markdown_table

log = logging.getLogger("phonekit")

# With six utterances of eight seconds, the page then stays well under 10 MB.
_FIGURE_BYTES = 3_000_000
_MOST_LISTED = 2000  # speakers or labels
_LISTED_AS_TEXT = ("per-speaker", "per-label")  # which, unlike a picture, fits any screen


def write_report(results: Results, folder: Path) -> None:
    """Write report.html, figures/, table.md and table.tex."""
    files = {"table.md": markdown_table(results), "table.tex": latex_table(results)}
    for name, text in files.items():
        write_text(folder / name, text)
    figures, faults = save_figures(results, folder / "figures")
    shown = []
    for example in examples(results):
        try:
            shown.append({"example": example, "view": example.view()})
        except PhonekitError as error:
            faults.append(f"{example.prediction.utterance.id} cannot be shown. {error}")
    for fault in faults:
        log.warning("%s", fault)
    page = render(
        "report.html",
        results=results,
        headline=headline_tiles(results),
        tables=html_table(results),
        files=files,
        figures=_embedded([each for each in figures if each.maker not in _LISTED_AS_TEXT]),
        faults=faults,
        breakdowns=[*by_speaker(results), *by_label(results)],
        most_listed=_MOST_LISTED,
        pairs=confused_pairs(results),
        shown=shown,
        recipe=dump_yaml(results.recipe),
    )
    write_text(folder / "report.html", page)


def _embedded(figures: list[SavedFigure]) -> list[tuple[SavedFigure, str | None]]:
    """Return each figure with its data URL. The largest get None if not all fit."""
    room, urls = _FIGURE_BYTES, {}
    for path in sorted((figure.path for figure in figures), key=lambda each: each.stat().st_size):
        room -= path.stat().st_size
        if room >= 0:
            urls[path] = data_url("image/svg+xml", path.read_bytes())
    return [(figure, urls.get(figure.path)) for figure in figures]
