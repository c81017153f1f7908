"""`phonekit new-plugin`."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from phonekit_app.cli.output import say


class Kind(StrEnum):
    FEATURE = "feature"
    CLASSIFIER = "classifier"
    SEGMENTER = "segmenter"
    METRIC = "metric"


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its name in recipes.")],
    kind: Annotated[Kind, typer.Option(help="The kind of component.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The package's folder.", show_default="NAME")
    ] = None,
) -> None:
    """Write a working plugin package, with a recipe and tests, to make your own."""
    from phonekit_app.commands.scaffold.package import Names, write_package

    names, folder = Names.of(name, kind.value), out or Path(name)
    write_package(names, folder)
    say(
        f"Wrote {folder}. Your code goes in src/{names.module}/{names.kind}.py. Next:\n\n"
        f"  cd {shlex.quote(str(folder))}\n"
        '  pip install -e ".[test]"\n'
        "  pytest\n"
        f"  phonekit run {names.name}-demo"
    )
