"""`phonekit check`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.output import SOME_FAILED, say


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Recordings with their labels.")],
    settings: options.Settings = None,
    tier: options.TierName = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    plugin: options.Plugins = None,
) -> None:
    """List every problem of a corpus, and sum up its speakers, rates and labels."""
    from phonekit import parallel
    from phonekit_app.corpus.checking import check_corpus
    from phonekit_app.corpus.overrides import corpus_settings

    corpus = corpus_settings(options.overrides(settings, tier=tier, channel=channel))
    with parallel.running(jobs=jobs, progress=True):
        checked = check_corpus(folder, corpus)
    say("\n".join(checked.summary))
    for title, problems in (("Warnings", checked.warnings), ("Errors", checked.errors)):
        if problems:
            say("\n  ".join([f"\n{title}: {len(problems):,}", *map(str, problems)]))
    if checked.errors:
        raise SystemExit(SOME_FAILED)
    if not checked.warnings:
        say("\nNo problems.")
