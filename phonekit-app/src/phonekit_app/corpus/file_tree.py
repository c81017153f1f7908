"""The files below a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from phonekit import Problem

_RUN_FILES = {"results.json", "results.csv"}


def walk(root: Path, problems: list[Problem]) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder, parents first, with the names of its files.

    A folder is "" for the root, and otherwise a relative path that ends in a slash. Hidden files
    and the folders of phonekit's runs are left out. Links are followed, but no folder comes twice.
    """
    seen: set[str] = set()  # real paths, since some drives number every file 0
    pending, links = [""], list[str]()
    while pending or links:
        folder = (pending or links).pop()  # links last, so that a folder keeps its own name
        if (real := os.path.realpath(root / folder)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(root / folder) as listing:
                entries = [each for each in listing if not _is_hidden(each.name)]
        except OSError as error:
            problems.append(Problem(str(root / folder), f"It cannot be read: {error.strerror}."))
            continue
        files = sorted(entry.name for entry in entries if not _is_folder(entry))
        if not (folder and _RUN_FILES.issubset(files)):
            yield folder, files
            for entry in sorted(filter(_is_folder, entries), key=lambda entry: entry.name):
                (links if entry.is_symlink() else pending).append(f"{folder}{entry.name}/")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link in a loop, which its reader will report
        return False
