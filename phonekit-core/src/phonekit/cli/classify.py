"""`phonekit classify`."""

from typing import Annotated

import typer

from phonekit.cli import options
from phonekit.cli.batch import run_batch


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
    from phonekit.batch.classifying import Classifying
    from phonekit.batch.textgrids import textgrid_task
    from phonekit.corpus.discovery import find_recordings
    from phonekit.models.model import load_model

    loaded = load_model(model, options.overrides(settings))
    task = textgrid_task(Classifying(loaded, tier), f"classify {loaded.digest} {tier}", channel)
    run_batch(find_recordings(paths), task, loaded.system, out, jobs=jobs, scheduler=scheduler)
