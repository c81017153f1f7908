"""report.html: one file that holds its own figures, sound and script."""

import logging
from pathlib import Path

from matplotlib.ticker import MaxNLocator

from phonekit import PhonekitError, Results
from phonekit.host import dump_yaml, write_text
from phonekit_app.report import media, score_tables
from phonekit_app.report.examples import examples
from phonekit_app.report.gallery import SavedFigure, save_figures
from phonekit_app.report.jinja import templates
from phonekit_app.report.style import MARK_COLOURS
from phonekit_app.report.table_formats import html_table, latex_table, markdown_table
from phonekit_app.report.view import View

log = logging.getLogger("phonekit")

# With six utterances of eight seconds, the page then stays well under 10 MB.
_FIGURE_BYTES = 3_000_000


def write_report(results: Results, folder: Path) -> None:
    """Write report.html, figures/, table.md and table.tex."""
    write_text(folder / "table.md", markdown_table(results))
    write_text(folder / "table.tex", latex_table(results))
    figures, faults = save_figures(results, folder / "figures")
    shown = []
    for example in examples(results):
        try:
            view = example.view()
            shown.append({"example": example, "view": view, "sound": media.sound(view)})
        except PhonekitError as error:
            faults.append(f"{example.prediction.utterance.id} cannot be shown. {error}")
    for fault in faults:
        log.warning("%s", fault)
    page = templates().get_template("report.html")
    text = page.render(
        results=results,
        own=results.rows[0],
        baseline=score_tables.baseline_of(results, results.rows[0]),
        tables=html_table(results),
        figures=_embedded(figures),
        faults=faults,
        shown=shown,
        recipe=dump_yaml(results.recipe),
        colours=MARK_COLOURS,
        embedding=media,
        layout=score_tables,
        ticks=_ticks,
        zip=zip,
    )
    write_text(folder / "report.html", text)


def _embedded(figures: list[SavedFigure]) -> list[tuple[SavedFigure, str | None]]:
    """Return each figure with its data URL. The largest get None if not all fit."""
    room, urls = _FIGURE_BYTES, {}
    for path in sorted((figure.path for figure in figures), key=lambda each: each.stat().st_size):
        room -= path.stat().st_size
        if room >= 0:
            urls[path] = media.data_url("image/svg+xml", path.read_bytes())
    return [(figure, urls.get(figure.path)) for figure in figures]


def _ticks(view: View) -> list[float]:
    seconds = view.end - view.start
    locator = MaxNLocator(nbins=max(round(3 * seconds), 5), steps=[1, 2, 5, 10])
    times = locator.tick_values(view.start, view.end)
    return [round(float(time), 6) for time in times if view.start <= time < view.end - seconds / 20]
