"""Writing files so that a kill or a full disk never leaves half of one."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from phonekit.errors import PhonekitError

PARTIAL_SUFFIX = ".partial"
"""The suffix of a hidden file or folder that is still being written."""


def replacing(path: Path) -> AbstractContextManager[Path]:
    """Yield a hidden path to write to, which becomes `path` if the block succeeds.

    >>> with replacing(Path("notes.txt")) as draft:
    ...     _ = draft.write_text("All or nothing")
    """
    return _drafting(path, Path.replace)


def creating(path: Path) -> AbstractContextManager[Path]:
    """Like `replacing`, but raise `PhonekitError` if `path` exists when the block ends."""
    return _drafting(path, _move_to_new)


def _move_to_new(draft: Path, path: Path) -> None:
    try:
        path.touch(exist_ok=False)  # claims the name atomically, also where there are no links
    except FileExistsError:
        raise PhonekitError(f"{path} exists, and nothing is replaced. Give a new name.") from None
    draft.replace(path)


@contextmanager
def _drafting(path: Path, move: Callable[[Path, Path], object]) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(8).hex()}{PARTIAL_SUFFIX}")
    try:
        yield partial
        move(partial, path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
