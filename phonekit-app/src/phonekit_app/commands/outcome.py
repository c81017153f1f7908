"""What a command returns."""

import os
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from phonekit import Problem

if TYPE_CHECKING:
    from rich.console import RenderableType

T = TypeVar("T")

_MOST_LISTED = 20


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """The result of a command, and what the command line says about it.

    Args:
        value: What it made, for a caller in Python.
        output: For standard output: text, or anything that rich draws.
        notes: For standard error.
        failed: The files that could not be done. If there are any, the exit code is 3.
        failures_in: The file that lists all of `failed`, if there is one.
        failures_shown: Whether `output` lists them, so that they are not printed twice.

    >>> phonekit_app.Outcome(2, output=["2 files"], notes=["One was stereo."]).value
    2
    """

    value: T
    _: KW_ONLY
    output: "Sequence[RenderableType]" = ()
    notes: Sequence[str] = ()
    failed: Sequence[Problem] = ()
    failures_in: str | Path | None = None
    failures_shown: bool = False


def listed(heading: str, items: Sequence[object]) -> list[str]:
    """Return one note with a heading over the first few items, or none if there are no items.

    Paths below the working directory are shortened.
    """
    here = re.compile(rf"(?<!\S){re.escape(f'{Path.cwd()}{os.sep}')}")
    lines = [here.sub("", str(item)) for item in items[:_MOST_LISTED]]
    if len(items) > _MOST_LISTED:
        lines.append(f"... and {len(items) - _MOST_LISTED:,} more")
    return ["\n  ".join([heading, *lines])] if items else []
