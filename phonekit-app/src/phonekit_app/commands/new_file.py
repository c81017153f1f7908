"""Checks, before any work is done, of a file that a command is to create."""

from collections.abc import Sequence
from pathlib import Path

from phonekit import PhonekitError
from phonekit_app.formats.destination import check_writable

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def check_new_file(path: Path, option: str, suffixes: Sequence[str] = ()) -> None:
    """Raise `PhonekitError` if a file exists, cannot be written, or has none of any `suffixes`.

    `option` is the one that named the file, such as `--out`.
    """
    if suffixes and path.suffix.lower() not in suffixes:
        raise PhonekitError(f"{path}: give {option} a name that ends in {', '.join(suffixes)}.")
    if path.exists():
        raise PhonekitError(f"{path} exists, and nothing is replaced. Give a new {option}.")
    check_writable(path)
