"""Listing the files below a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from phonekit import Problem


def walk(root: Path, problems: list[Problem], *, deep: bool = True) -> Iterator[tuple[str, str]]:
    """Each file's folder, relative and ending in a slash unless it is the root, and its name.

    Hidden files are left out. Links are followed, but no folder is entered twice.
    """
    seen: set[tuple[int, int]] = set()
    pending, links = [""], list[str]()
    while pending or links:
        folder = (pending or links).pop()  # links last, so that a folder keeps its own name
        try:
            status = (root / folder).stat()
            if (status.st_dev, status.st_ino) in seen:
                continue
            seen.add((status.st_dev, status.st_ino))
            with os.scandir(root / folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            problems.append(Problem(str(root / folder), f"It cannot be read: {error.strerror}."))
            continue
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name == "__MACOSX":
                continue
            if not _is_folder(entry):
                yield folder, entry.name
            elif deep:
                (links if entry.is_symlink() else pending).append(f"{folder}{entry.name}/")


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link in a loop, which its reader will report
        return False
