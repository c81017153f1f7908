"""Printing: results to standard output, notes and errors to standard error."""

import sys
from typing import Any

from phonekit import counted
from phonekit_app.commands.outcome import Outcome, listed
from phonekit_app.report.control_characters import printable

SOME_FAILED = 3
"""The exit code when some files failed and the rest were done."""


def show(result: Any) -> None:
    """Print what a command returned, and exit with `SOME_FAILED` if any of its files failed."""
    if not isinstance(result, Outcome):
        result = Outcome(result, output=[] if result is None else [result])
    for part in result.output:
        if isinstance(part, str):
            print(printable(part))
        else:
            from rich.console import Console

            Console().print(part)
    where = f" (all are in {result.failures_in})" if result.failures_in else ""
    failures = listed(f"{counted(len(result.failed), 'file')} failed{where}:", result.failed)
    for note in result.notes if result.failures_shown else [*result.notes, *failures]:
        warn(note)
    if result.failed:
        raise SystemExit(SOME_FAILED)


def warn(message: str) -> None:
    """Print a message on standard error."""
    print(printable(message), file=sys.stderr)
