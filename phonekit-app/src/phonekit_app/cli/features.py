"""`phonekit features`."""

from dataclasses import replace
from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.batch import run_batch


def command(
    source: Annotated[
        str, typer.Argument(metavar="NAME_OR_RECIPE", help="A front end, a recipe or a model.")
    ],
    paths: options.Recordings,
    out: options.OutFolder,
    settings: options.Settings = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plugin: options.Plugins = None,
) -> None:
    """Write each recording's features as .npz, with `values` and `times`."""
    from phonekit_app.commands.batch.extracting import features_task
    from phonekit_app.corpus.discovery import find_recordings

    task, chain = features_task(source, options.overrides(settings), channel)
    recordings = [replace(found, labels=(), listings=()) for found in find_recordings(paths)]
    run_batch(recordings, task, chain, out, jobs=jobs, scheduler=scheduler)
