"""`phonekit score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.output import finish, say, warn

if TYPE_CHECKING:
    from phonekit import Row


def command(
    reference: Annotated[Path, typer.Argument(help="The true labels: a file or a folder.")],
    predicted: Annotated[Path, typer.Argument(help="A tool's labels, under the same names.")],
    tier: options.TierName = None,
    predicted_tier: Annotated[
        str | None,
        typer.Option(metavar="TIER", help="The tier to score.", show_default="the tool's own"),
    ] = None,
    tolerance_ms: Annotated[
        float | None, typer.Option(help="How far off a boundary may be.", show_default="20")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the results and a report.")
    ] = None,
    rate: options.Rate = None,
    settings: options.Settings = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    plugin: options.Plugins = None,
) -> None:
    """Score any tool's label files against references."""
    from phonekit import parallel
    from phonekit_app.corpus.scoring import score_files
    from phonekit_app.report.run_folder import check_free, write_folder
    from phonekit_app.report.terminal import terminal_table

    changes = options.overrides(settings, tier=tier, channel=channel)
    if out is not None:
        check_free(out)
    with parallel.running(jobs=jobs, progress=reference.is_dir()):
        results = score_files(
            reference,
            predicted,
            changes,
            predicted_tier=predicted_tier,
            tolerance_ms=tolerance_ms,
            rate=rate,
        )
    say(terminal_table(results))
    _say_per_label(results.rows[0])
    if out is not None:
        write_folder(results, out)
        warn(f"The report and the results are in {results.folder}")
    finish(results.skipped, out and "results.json")


def _say_per_label(row: "Row") -> None:
    from phonekit_app.report.score_tables import Cell, Column, Table
    from phonekit_app.report.terminal import TerminalTable

    measures = row.details.get("per_label", {})
    if labels := sorted({label for values in measures.values() for label in values}):
        columns = [
            Column(name, [Cell(f"{values[x]:.4g}" if x in values else "") for x in labels])
            for name, values in measures.items()
        ]
        say("")
        say(TerminalTable(Table("Each label", "label", labels, columns)))
