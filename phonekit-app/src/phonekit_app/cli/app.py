"""The `phonekit` command."""

import importlib
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from phonekit import PhonekitError
from phonekit_app.cli.options import Plugins
from phonekit_app.cli.output import warn

COMMANDS = {
    "Label recordings": ("segment", "align", "classify", "features"),
    "Run experiments": ("run", "train", "score"),
    "Look after a corpus": ("check", "convert", "plot"),
    "Extend": ("list", "new-plugin"),
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"phonekit {version('phonekit-core')}")
        raise typer.Exit


def _phonekit(
    plugin: Plugins = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Phone segmentation and classification, from plugins and recipes."""


def create_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """The commands; or, to start sooner, only the one that the arguments begin with."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_phonekit)
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in panels.keys() & arguments[:1] or panels:
        module = importlib.import_module(f"phonekit_app.cli.{name.replace('-', '_')}")
        app.command(name, rich_help_panel=panels[name])(module.command)
    return app


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    # phonekit spreads the work itself; OpenBLAS would start a thread per core on import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.getLogger("phonekit").handlers = [_Warnings()]
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        create_app(arguments)(arguments, prog_name="phonekit")
    except (PhonekitError, OSError, MemoryError) as error:
        if os.environ.get("PHONEKIT_TRACEBACK"):
            raise
        warn(f"Error: {_message(error)}")
        sys.exit(1)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return "Memory ran out. Try fewer --jobs." if isinstance(error, MemoryError) else str(error)
