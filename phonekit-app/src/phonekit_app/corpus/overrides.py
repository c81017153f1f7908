"""`--set corpus.KEY=VALUE` in the commands that have no recipe."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Annotated, Any, ClassVar

from phonekit import Component, build, nested
from phonekit.host import overridden
from phonekit_app.corpus.settings import CorpusSettings

Changes = Sequence[Mapping[str, Any]]


class CorpusOnly(Component):
    """A recipe that has only a `corpus` section."""

    kind: ClassVar[str] = "section"

    corpus: Annotated[CorpusSettings, "How the files are read."] = nested({})


def applied(changes: Changes, base: dict[str, Any]) -> dict[str, Any]:
    """Return settings with the overrides applied in order."""
    return reduce(overridden, changes, base)


def corpus_settings(changes: Changes) -> CorpusSettings:
    """Return the default settings with the overrides applied."""
    return build(CorpusOnly, applied(changes, {})).corpus
