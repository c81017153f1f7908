"""`phonekit train`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit import PhonekitError
from phonekit_app.cli import options
from phonekit_app.cli.output import finish, say, warn


def command(
    recipe: options.RecipeName,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The new model file.")],
    corpus: options.Corpus = None,
    settings: options.Settings = None,
    tier: options.TierName = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    plugin: options.Plugins = None,
) -> None:
    """Fit a recipe on a whole corpus and save it as one file."""
    from phonekit.host import check_writable, read_recipe, train_recipe

    read = read_recipe(recipe, options.overrides(settings, path=corpus, tier=tier, channel=channel))
    if out.exists():
        raise PhonekitError(f"{out} exists, and nothing is replaced. Give a new --out.")
    check_writable(out)
    model = train_recipe(read, jobs=jobs, progress=True)
    model.save(out)
    training = model.training or {}
    for note in (*model.notes, *training["notes"]):
        warn(note)
    counts = training["corpus"]
    say(f"Trained on {counts['utterances']:,} utterances ({counts['minutes']:,.1f} min): {out}")
    finish(model.skipped)
