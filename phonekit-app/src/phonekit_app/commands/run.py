"""`phonekit run`."""

from pathlib import Path
from typing import Annotated

from phonekit import Results
from phonekit.host import read_recipe, run_recipe
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.report.run_folder import folder_writer
from phonekit_app.report.terminal import terminal_table


@command
def run(
    recipe: options.RecipeName,
    *,
    corpus: options.Corpus = None,
    test_corpus: Annotated[
        Path | None, Usage("DIR"), "Test on this, in place of the split."
    ] = None,
    out: Annotated[Path | None, Usage("DIR"), "A new folder. By default runs/RECIPE."] = None,
    overrides: options.Overrides = (),
    tier: options.TierName = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[Results]:
    """Train and test a recipe, and report its results.

    >>> phonekit_app.run("spectral-change", corpus="mine", out="first").value.headline
    'f1'
    """
    keys = {"path": corpus, "test_path": test_corpus, "tier": tier, "channel": channel}
    read = read_recipe(recipe, options.with_corpus(overrides, **keys))
    save = folder_writer(out or Path("runs", read.name.replace("/", "-")), numbered=out is None)
    results = run_recipe(read, save=save, jobs=jobs, scheduler=scheduler, progress=progress)
    return Outcome(
        results,
        output=[terminal_table(results)],
        notes=[f"The report, results and predictions are in {results.folder}"],
        failed=results.skipped,
        failures_in="results.json",
    )
