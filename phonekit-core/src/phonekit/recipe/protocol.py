"""The part of a recipe that says how a system is trained and tested."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Annotated, ClassVar

from annotated_types import Interval

from phonekit.errors import PhonekitError
from phonekit.kinds import Component, CorpusStep, Metric, SignalStep, nested
from phonekit.recipe.corpus import CorpusSection
from phonekit.recipe.split import Split
from phonekit.recipe.system import DEFAULT_RATE, Rate


class Protocol(Component):
    """A recipe's keys besides its system and its rows."""

    kind: ClassVar[str] = "section"
    corpus: Annotated[CorpusSection, "How the corpus is read."] = nested({})
    split: Annotated[Split, "What is trained on and what is tested on."] = nested({})
    seed: Annotated[int, Interval(ge=0, le=10**9), "Seeds the split and every component."] = 0
    repeats: Annotated[int, Interval(ge=1, le=100), "Runs with successive seeds, pooled."] = 1
    rate: Rate = DEFAULT_RATE
    prepare: Annotated[Sequence[CorpusStep], "Steps for each side of the split."] = ()
    augment: Annotated[Sequence[CorpusStep], "Steps for the training side alone."] = ()
    conditions: Annotated[
        Mapping[str, Sequence[SignalStep]], "Steps for the test audio: one fit, a column each."
    ] = field(default_factory=dict)
    groups: Annotated[
        dict[str, list[str]], "Patterns of test utterances that are also scored apart."
    ] = field(default_factory=dict)
    timed: Annotated[bool, "Also measure each row's speed, on one CPU and with no cache."] = False
    metrics: Annotated[Sequence[Metric], "The first value of the first is the headline."] = ()

    def __post_init__(self) -> None:
        if both := self.conditions.keys() & self.groups.keys():
            raise PhonekitError(f"'{min(both)}' names a condition and a group. Rename one.")
