"""`--set corpus.KEY=VALUE` in the commands that have no recipe."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Annotated, Any, ClassVar

from phonekit import Component, build, nested
from phonekit.host import overridden
from phonekit_app.corpus.settings import CorpusSettings

Changes = Sequence[Mapping[str, Any]]


class Reading(Component):
    kind: ClassVar[str] = "section"

    corpus: Annotated[CorpusSettings, "How the files are read."] = nested({})


def applied(changes: Changes, base: dict[str, Any]) -> dict[str, Any]:
    return reduce(overridden, changes, base)


def corpus_settings(changes: Changes) -> CorpusSettings:
    return build(Reading, applied(changes, {})).corpus
