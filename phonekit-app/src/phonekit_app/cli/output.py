"""Results to standard output; warnings and errors to standard error."""

import sys
from collections.abc import Sequence
from typing import Any

from phonekit import Problem
from phonekit_app.report.plain_text import printable

SOME_FAILED = 3
"""The exit code when some files failed and the rest were done."""

_MAX_LISTED = 20


def say(result: Any) -> None:
    """Print text as it is, or anything that rich draws."""
    if isinstance(result, str):
        print(printable(result))
    else:
        from rich.console import Console

        Console().print(result)


def warn(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def warn_each(heading: str, messages: Sequence[object]) -> None:
    if messages:
        lines = [f"  {message}" for message in messages[:_MAX_LISTED]]
        if len(messages) > _MAX_LISTED:
            lines.append(f"  ... and {len(messages) - _MAX_LISTED:,} more")
        warn("\n".join([heading, *lines]))


def finish(failed: Sequence[Problem], listed_in: object = None) -> None:
    """End a command: list the files that failed, if any, and say so by the exit code."""
    where = f" (all are in {listed_in})" if listed_in else ""
    warn_each(f"{len(failed):,} file{'s' * (len(failed) != 1)} failed{where}:", failed)
    if failed:
        raise SystemExit(SOME_FAILED)
