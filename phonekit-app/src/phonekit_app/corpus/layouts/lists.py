"""The files in which a corpus lists its recordings or their texts."""

import os
from pathlib import Path

from phonekit import LabelFile, PhonekitError, normalised

MAX_LIST_BYTES = 1_000_000_000


def keyed_lines(path: Path) -> dict[str, str]:
    """Return the rest of each line by its first word, or nothing if there is no such file."""
    table: dict[str, str] = {}
    if path.is_file():
        file = open_list(path)
        for number, line in file.lines():
            key, value = (*line.split(maxsplit=1), "")[:2]
            if table.setdefault(normalised(key), value) != value:
                raise file.error(f"{key!r} is listed twice. Remove one of the lines.", number)
    return table


def listed_audio(folder: Path, written: str) -> Path:
    """Return the file that a list in `folder` names.

    A relative path starts wherever the list was made, which is mostly some folders further up.
    """
    path = Path(written.replace("\\", "/").replace("\0", "\ufffd"))
    places = (base / path for base in (folder, *folder.parents, Path.cwd()))
    return next(filter(os.path.isfile, places), folder / path)


def open_list(path: Path) -> LabelFile:
    """Return a corpus's list of files or texts, which may be longer than any label file."""
    try:
        check_size(path, path.stat().st_size)
        return LabelFile(path, path.read_bytes())
    except OSError as error:
        raise PhonekitError(f"{path} cannot be read: {error.strerror}.") from None


def check_size(path: Path, size: int) -> None:
    """Refuse a list of so many bytes that it would not fit in memory."""
    if size > MAX_LIST_BYTES:
        raise PhonekitError(f"{path} is over the limit of {MAX_LIST_BYTES / 1e9:g} GB. Split it.")
