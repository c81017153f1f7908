"""`phonekit classify`."""

from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.batch import run_batch


def command(
    paths: options.Recordings,
    model: Annotated[str, typer.Option("--model", metavar="MODEL", help="From 'phonekit train'.")],
    out: options.OutFolder,
    tier: options.TierName = None,
    settings: options.Settings = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plugin: options.Plugins = None,
) -> None:
    """Label the intervals of a tier that the recordings already have."""
    from phonekit import load_model
    from phonekit_app.commands.batch.classifying import Classifying
    from phonekit_app.commands.batch.textgrids import textgrid_task
    from phonekit_app.corpus.discovery import find_recordings

    loaded = load_model(model, options.overrides(settings))
    task = textgrid_task(Classifying(loaded, tier), f"classify {loaded.digest} {tier}", channel)
    run_batch(find_recordings(paths), task, loaded.system, out, jobs=jobs, scheduler=scheduler)
