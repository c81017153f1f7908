"""The shell patterns by which a recipe picks utterances."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from phonekit.data import normalised


def matches(utterance_id: str, speaker: str | None, patterns: Iterable[str]) -> bool:
    """Return whether any pattern fits the id, one of its folders or the speaker, in any case.

    >>> matches("train/anna/s1", "anna", ["S*"])
    True
    """
    whole = normalised(utterance_id).casefold()
    names = {whole, *whole.split("/"), (speaker or whole).casefold()}
    return any(
        fnmatchcase(name, normalised(pattern).casefold()) for pattern in patterns for name in names
    )
