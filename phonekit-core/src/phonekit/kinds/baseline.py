"""Baselines: the trivial answer that stands beside every result."""

from collections.abc import Mapping
from typing import ClassVar

from phonekit.data import Tier, Transcript
from phonekit.kinds.component import Component
from phonekit.kinds.metric import Decisions


class ItemBaseline(Component):
    """The trivial classifier that is scored beside a pipeline. Define `__call__`.

    >>> class First(ItemBaseline):
    ...     def __call__(self, decisions, training):
    ...         return Decisions(decisions.spans, decisions.classes, 0 * decisions.log_scores)
    """

    kind: ClassVar[str] = "baseline"

    def __call__(self, decisions: Decisions, training: Mapping[str, int]) -> Decisions:
        """Return its decisions on the same items. `training` counts each training label."""
        raise NotImplementedError


class TierBaseline(Component):
    """The trivial segmenter that is scored beside a segmenter. Define `__call__`.

    >>> class Uncut(TierBaseline):
    ...     def __call__(self, predicted, training, transcript):
    ...         return Tier.from_boundaries([], predicted.end)
    """

    kind: ClassVar[str] = "baseline"

    def __call__(
        self, predicted: Tier, training: Mapping[str, int], transcript: Transcript | None
    ) -> Tier:
        """Return its tier in place of `predicted`. `transcript` is the one an aligner was given."""
        raise NotImplementedError
