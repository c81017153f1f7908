"""`phonekit align`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit import PhonekitError
from phonekit_app.cli import options
from phonekit_app.cli.batch import run_batch
from phonekit_app.cli.output import finish


def command(
    paths: options.Recordings,
    out: options.OutFolder,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL_OR_RECIPE",
            help="A trained aligner, or a recipe to train on these recordings.",
            show_default="a flat start",
        ),
    ] = None,
    within: Annotated[
        str | None,
        typer.Option(
            "--within",
            "--tier",
            metavar="TIER",
            help="Take the phones from this tier's IPA words, and keep their edges.",
        ),
    ] = None,
    save_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the aligner, for --model.")
    ] = None,
    settings: options.Settings = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plugin: options.Plugins = None,
) -> None:
    """Time the phones in the .lab or .txt beside each recording, and write TextGrids."""
    from phonekit import load_model, parallel
    from phonekit.host import check_writable, registry
    from phonekit_app.commands.aligning import Aligning
    from phonekit_app.commands.batch.textgrids import textgrid_task
    from phonekit_app.corpus.discovery import find_recordings

    loaded = load_model(model or registry().default("align model"), options.overrides(settings))
    aligning, recordings = Aligning(loaded, within), find_recordings(paths)
    if save_model is not None:
        if save_model.exists():
            raise PhonekitError(f"{save_model} exists. Move it, or give another --save-model.")
        check_writable(save_model.parent)
    if aligning.untrained:
        check_writable(out)
        with parallel.running(
            jobs=jobs,
            scheduler=scheduler,
            progress=len(recordings) > 1,
            single_process=loaded.system.needs_single_process,
        ):
            utterances, problems = aligning.read(recordings, channel)
            if not utterances:
                finish(problems)
            aligning = aligning.fitted(utterances)
    if save_model is not None:
        aligning.model.save(save_model)
    # A flat start is known by its recipe, so that mending one transcript keeps the others' outputs.
    task = textgrid_task(aligning, f"align {loaded.digest} {within}", channel)
    run_batch(recordings, task, loaded.system, out, jobs=jobs, scheduler=scheduler)
