"""A run's figures as files. Core draws nothing: a plugin provides the function."""

from pathlib import Path
from typing import Any

from phonekit.evaluate.results import Results
from phonekit.plugins.registry import registry


def save_figures(
    results: Results, folder: Path, *, format: str = "svg"
) -> tuple[list[Any], list[str]]:
    """Write each registered figure that suits a run.

    Args:
        results: The run.
        folder: Where the files go.
        format: `svg`, `pdf` or `png`.

    Returns:
        The figures, each with its `title` and `path`, and a message for each that failed.
    """
    saved, faults = registry().provider("figure writer")(results, folder, format=format)
    return saved, faults
