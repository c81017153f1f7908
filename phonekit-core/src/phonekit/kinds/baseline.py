"""Baselines: the trivial answer that stands beside every result."""

from collections.abc import Mapping
from typing import ClassVar

from phonekit.data import Tier, Transcript
from phonekit.kinds.component import Component
from phonekit.kinds.metric import Decisions


class ItemBaseline(Component):
    kind: ClassVar[str] = "baseline"

    def __call__(self, decisions: Decisions, training: Mapping[str, int]) -> Decisions:
        """Its answer for the same items, given how common each label was on the training side."""
        raise NotImplementedError


class TierBaseline(Component):
    kind: ClassVar[str] = "baseline"

    def __call__(
        self, predicted: Tier, training: Mapping[str, int], transcript: Transcript | None
    ) -> Tier:
        """Its answer in place of a system's, with the transcript if the system had one."""
        raise NotImplementedError
