"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from phonekit import PhonekitError


def _load_plugins(files: list[Path] | None) -> list[Path] | None:
    for file in files or ():
        from phonekit.host import registry

        registry().register_file(file)
    return files


Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", callback=_load_plugins, help="Load one .py plugin."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a setting, by its path."),
]
Jobs = Annotated[int | None, typer.Option(min=1, help="CPUs to use.", show_default="all")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
TierName = Annotated[
    str | None, typer.Option("--tier", metavar="TIER", help="A tier's name, or its number from 1.")
]
Channel = Annotated[
    int | None, typer.Option(min=1, help="One channel, from 1.", show_default="their mix")
]
Rate = Annotated[
    int | None,
    typer.Option(min=1, metavar="HZ", help="For times in samples, where the audio is not at hand."),
]
Corpus = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Recordings with their labels.", show_default="the recipe's"),
]
Recordings = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")]
OutFolder = Annotated[Path, typer.Option(metavar="DIR", help="Where the new files go.")]
RecipeName = Annotated[str, typer.Argument(metavar="RECIPE", help="A file or a bundled name.")]


def overrides(settings: list[str] | None, **corpus: object) -> list[dict[str, Any]]:
    """The `--set` options in order, then the options that stand for keys of `corpus`."""
    changes = []
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise PhonekitError(f"--set takes KEY=VALUE, as in --set seed=1, not '{setting}'.")
        changes.append({key.strip(): _value(value)})
    given = {f"corpus.{key}": str(value) for key, value in corpus.items() if value is not None}
    return [*changes, given] if given else changes


def _value(text: str) -> Any:
    """YAML; or text that a file would have to quote, such as *_0, # or {label}_{take}."""
    from phonekit.host import parse_yaml

    try:
        return text if text.startswith("#") else parse_yaml(text)
    except PhonekitError:
        if text.startswith(("[", "{")) and ("," in text or ":" in text):
            raise
        return text
