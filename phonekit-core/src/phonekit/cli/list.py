"""`phonekit list`."""

from typing import Annotated

import typer

from phonekit.cli import options
from phonekit.cli.output import say


def command(
    what: Annotated[
        str | None, typer.Argument(metavar="KIND_OR_NAME", help="Such as 'features' or 'mfcc'.")
    ] = None,
    plugin: options.Plugins = None,
) -> None:
    """List the components and recipes, or describe one."""
    from phonekit.plugins.catalogue import listing

    say(listing(what))
