"""Where an output goes: a check before the work, and text written whole or not at all."""

import os
from pathlib import Path

from phonekit import PhonekitError
from phonekit.host import replacing


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 with the line ends as given."""
    with replacing(path) as partial:
        partial.write_bytes(text.encode())


def check_writable(path: Path) -> None:
    """Fail now, and not after the work, if `path` cannot be made."""
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise PhonekitError(
            f"{path} cannot be written: {nearest} is no folder that you may write to."
        )
