"""`phonekit run`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit.cli import options
from phonekit.cli.output import finish, say, warn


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
    from phonekit.recipe.reading import read_recipe
    from phonekit.report.tables import terminal_table
    from phonekit.runs.runner import run_recipe

    changes = options.overrides(
        settings, path=corpus, test_path=test_corpus, tier=tier, channel=channel
    )
    read = read_recipe(recipe, changes)
    results = run_recipe(
        read,
        out=out or Path("runs", read.name.replace("/", "-")),
        numbered=out is None,
        jobs=jobs,
        scheduler=scheduler,
        progress=True,
    )
    say(terminal_table(results))
    warn(f"The report, results and predictions are in {results.folder}")
    finish(results.skipped, "results.json")
