"""`phonekit list`."""

from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.output import say


def command(
    what: Annotated[
        str | None, typer.Argument(metavar="KIND_OR_NAME", help="Such as 'features' or 'mfcc'.")
    ] = None,
    plugin: options.Plugins = None,
) -> None:
    """List the components and recipes, or describe one."""
    from phonekit_app.commands.catalogue import listing

    say(listing(what))
