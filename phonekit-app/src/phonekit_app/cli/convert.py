"""`phonekit convert`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.output import finish, say, warn_each


def command(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A label file, or a folder.")],
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="A file, whose suffix is the format, or a folder.")
    ],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="SUFFIX", help="The format in an OUT folder.", show_default="TextGrid"
        ),
    ] = None,
    tier: options.TierName = None,
    rate: options.Rate = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    plugin: options.Plugins = None,
) -> None:
    """Convert label files, or turn a folder of them into one CSV table."""
    from phonekit import parallel
    from phonekit_app.corpus.converting import convert
    from phonekit_app.corpus.overrides import corpus_settings

    corpus = corpus_settings(options.overrides(settings, tier=tier))
    with parallel.running(jobs=jobs, progress=source.is_dir()):
        done = convert(source, out, corpus, to=to, rate=rate)
    say(f"Wrote the labels of {done.recordings:,} recording{'s' * (done.recordings != 1)} to {out}")
    warn_each("Note:", done.notes)
    finish(done.failed)
