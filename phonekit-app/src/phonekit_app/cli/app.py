"""The `phonekit` program."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from phonekit import PhonekitError
from phonekit.host import registry
from phonekit_app.cli.arguments import Plugins, add_command
from phonekit_app.cli.output import warn
from phonekit_app.commands import GROUPS
from phonekit_app.commands.catalogue import summary

_OBJECTS_PER_COLLECTION = 200_000


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command that `arguments` name, and exit. By default they are the program's."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    # phonekit spreads the work itself; OpenBLAS would start a thread per core on import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching the libraries' objects for garbage, as they are imported and again at the exit,
    # would take a quarter of a short command's time.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.getLogger("phonekit").handlers = [_Warnings()]
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        _app(arguments)(arguments, prog_name="phonekit")
    except (PhonekitError, OSError, MemoryError) as error:
        if os.environ.get("PHONEKIT_TRACEBACK"):
            raise
        warn(f"Error: {_message(error)}")
        sys.exit(1)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _app(arguments: Sequence[str]) -> typer.Typer:
    """Return the program. To start sooner, only the command that is asked for is imported."""
    app = typer.Typer(
        cls=_Groups,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_phonekit)
    asked = list(_without_plugins(arguments))[:1]
    for name in registry().names("command"):
        if name in asked:
            add_command(app, name, registry().entry("command", name).load())
        else:
            app.command(name)(lambda: None)
    return app


def _without_plugins(arguments: Sequence[str]) -> Iterator[str]:
    """Load each `--plugin`, which may add the command itself, and yield the other arguments."""
    remaining = iter(arguments)
    for argument in remaining:
        flag, _, file = argument.partition("=")
        if flag == "--plugin" and (file := file or next(remaining, "")):
            registry().register_file(Path(file))
        elif argument != "--":
            yield argument


def _show_version(asked: bool) -> None:
    if asked:
        print(f"phonekit {version('phonekit-core')}")
        raise typer.Exit


def _phonekit(
    plugin: Plugins = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Align, segment, transcribe and measure speech, and run experiments from recipes."""


class _Groups(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        about = {entry.name: summary(entry) for entry in registry().entries("command")}
        others = [name for name in about if not any(name in each for each in GROUPS.values())]
        for heading, names in {**GROUPS, "From plugins": others}.items():
            if names:
                with formatter.section(heading):
                    formatter.write_dl([(name.ljust(10), about[name]) for name in names])


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return "Memory ran out. Try fewer --jobs." if isinstance(error, MemoryError) else str(error)
