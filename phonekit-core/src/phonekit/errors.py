"""The errors that phonekit raises on purpose."""

import difflib
import re
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version

_LIBRARY = re.compile(r"^<|[/\\](site-packages|lib[/\\]python[\d.]+|phonekit)[/\\]")


class PhonekitError(Exception):
    """An error that the user can mend. The message gives the file, the place and the cure."""


class PluginError(PhonekitError):
    """A plugin's fault. The message names the component and its package."""


class MissingExtraError(PhonekitError):
    """Something needs optional dependencies that are not installed."""


@dataclass(frozen=True)
class Problem:
    """The `reason` why one `file` failed, while the others went on.

    >>> print(Problem("a.wav", "It is empty."))
    a.wav: It is empty.
    """

    file: str
    reason: str

    def __str__(self) -> str:
        return self.reason if self.file in self.reason else f"{self.file}: {self.reason}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that points from a misspelt name to the nearest valid one, or to all.

    >>> suggest("ordr", ["order", "rate"])
    "Did you mean 'order'?"
    """
    names = sorted(valid)
    if nearest := difflib.get_close_matches(name, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."


def raised(error: Exception) -> str:
    """Describe another's exception, with the last line outside the installed libraries."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [each for each in frames if not _LIBRARY.search(each.filename)] or frames
    place = f", at {own[-1].filename}:{own[-1].lineno}" if own else ""
    return f"raised {type(error).__name__}: {str(error).rstrip('.')}{place}"


def missing_extra(what: str, extra: str) -> PhonekitError:
    """Return the error to raise when `what` needs the optional dependencies named `extra`.

    >>> isinstance(missing_extra("Training", "neural"), PhonekitError)
    True
    """
    # No index can serve a version with a local label, so pip takes the one that is installed.
    wanted = f"phonekit[{extra}]=={version('phonekit-core')}"
    return MissingExtraError(f"{what} needs the '{extra}' extra. Run: pip install \"{wanted}\"")
