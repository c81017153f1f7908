"""`phonekit align`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit.cli import options
from phonekit.cli.batch import run_batch
from phonekit.cli.output import finish
from phonekit.errors import PhonekitError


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
    from phonekit import parallel
    from phonekit.atomic import check_writable
    from phonekit.batch.textgrids import textgrid_task
    from phonekit.corpus.discovery import find_recordings
    from phonekit.models.model import load_model
    from phonekit.plugins.registry import registry
    from phonekit.transcripts.aligning import Aligning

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
