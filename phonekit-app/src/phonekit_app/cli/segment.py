"""`phonekit segment`."""

from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.batch import run_batch


def command(
    paths: options.Recordings,
    out: options.OutFolder,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL_OR_RECIPE",
            help="A trained model, or a recipe that needs no training.",
            show_default="the shipped network",
        ),
    ] = None,
    sensitivity: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Above 0.5, more boundaries; below, only surer ones."),
    ] = None,
    within: Annotated[
        str | None,
        typer.Option(
            "--within", "--tier", metavar="TIER", help="Segment inside this tier's intervals."
        ),
    ] = None,
    settings: options.Settings = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plugin: options.Plugins = None,
) -> None:
    """Find the phone boundaries of recordings, and write TextGrids."""
    from phonekit import load_model
    from phonekit.host import registry
    from phonekit_app.commands.batch.segmenting import Segmenting
    from phonekit_app.commands.batch.textgrids import textgrid_task
    from phonekit_app.corpus.discovery import find_recordings

    changes = options.overrides(settings)
    if sensitivity is not None:
        changes.append({"sensitivity": sensitivity})
    loaded = load_model(model or registry().default("segment model"), changes)
    task = textgrid_task(Segmenting(loaded, within), f"segment {loaded.digest} {within}", channel)
    run_batch(find_recordings(paths), task, loaded.system, out, jobs=jobs, scheduler=scheduler)
