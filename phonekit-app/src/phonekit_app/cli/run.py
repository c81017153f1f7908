"""`phonekit run`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.output import finish, say, warn


def command(
    recipe: options.RecipeName,
    corpus: options.Corpus = None,
    test_corpus: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Test on this, in place of the split.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder for the run.", show_default="runs/RECIPE"),
    ] = None,
    settings: options.Settings = None,
    tier: options.TierName = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plugin: options.Plugins = None,
) -> None:
    """Train and test a recipe, and report its results."""
    from phonekit.host import read_recipe, run_recipe
    from phonekit_app.report.run_folder import folder_writer
    from phonekit_app.report.terminal import terminal_table

    changes = options.overrides(
        settings, path=corpus, test_path=test_corpus, tier=tier, channel=channel
    )
    read = read_recipe(recipe, changes)
    results = run_recipe(
        read,
        save=folder_writer(out or Path("runs", read.name.replace("/", "-")), numbered=out is None),
        jobs=jobs,
        scheduler=scheduler,
        progress=True,
    )
    say(terminal_table(results))
    warn(f"The report, results and predictions are in {results.folder}")
    finish(results.skipped, "results.json")
