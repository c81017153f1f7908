"""`phonekit score`."""

from pathlib import Path
from typing import Annotated

from phonekit import Results, parallel
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.scoring import score_files
from phonekit_app.report.run_folder import check_free, write_folder
from phonekit_app.report.score_tables import Cell, Column, Table
from phonekit_app.report.terminal import TerminalTable, terminal_table


@command
def score(
    reference: Annotated[Path, Usage("REFERENCE"), "The true labels: a file or a folder."],
    predicted: Annotated[Path, Usage("PREDICTED"), "A tool's labels, under the same names."],
    *,
    tier: options.TierName = None,
    predicted_tier: Annotated[
        str | None, Usage("TIER"), "The tier to score. By default the tool's own."
    ] = None,
    tolerance_ms: Annotated[float | None, "How far off a boundary may be. By default 20."] = None,
    out: Annotated[Path | None, Usage("DIR"), "A new folder for the results and a report."] = None,
    rate: options.Rate = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[Results]:
    """Score any tool's label files against references.

    >>> phonekit_app.score("a.TextGrid", "a.TextGrid").value.rows[0].metrics["f1"]
    1.0
    """
    changes = options.with_corpus(overrides, tier=tier, channel=channel)
    if out is not None:
        check_free(out)
    with parallel.running(jobs=jobs, progress=progress and reference.is_dir()):
        results = score_files(
            reference,
            predicted,
            changes,
            predicted_tier=predicted_tier,
            tolerance_ms=tolerance_ms,
            rate=rate,
        )
    if out is not None:
        write_folder(results, out)
    return Outcome(
        results,
        output=[terminal_table(results), *_label_scores(results)],
        notes=[f"The report and the results are in {results.folder}"] if out else [],
        failed=results.skipped,
        failures_in="results.json" if out else None,
    )


def _label_scores(results: Results) -> list[str | TerminalTable]:
    measures = results.rows[0].details.get("per_label", {})
    labels = sorted({label for values in measures.values() for label in values})
    columns = [
        Column(name, [Cell(f"{values[x]:.4g}" if x in values else "") for x in labels])
        for name, values in measures.items()
    ]
    return ["", TerminalTable(Table("Each label", "label", labels, columns))] if labels else []
