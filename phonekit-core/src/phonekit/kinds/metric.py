"""Metrics: additive counts for each utterance, then values from the summed counts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from phonekit.data import Array, FloatArray, Tier
from phonekit.kinds.component import Component
from phonekit.kinds.items import Spans

Counts = Mapping[Hashable, float]
"""Summed counts read as zero where a key was never counted."""


@dataclass(frozen=True, eq=False)
class Decisions:
    """What a pipeline made of one utterance's items."""

    spans: Spans
    """The items, with their true labels."""
    classes: Array
    log_scores: FloatArray
    """(items, classes)"""
    extras: Mapping[str, Array] = field(default_factory=dict)
    """The outputs of the classifier's methods that metrics ask for in `needs`."""

    @property
    def predicted(self) -> Array:
        return np.asarray(self.classes[self.log_scores.argmax(axis=1)])

    def as_tier(self, duration: float) -> Tier:
        """The items with their predicted labels. Where two overlap, the later one starts later."""
        order = np.argsort(self.spans.starts, kind="stable")
        ends = np.maximum.accumulate(np.clip(self.spans.ends[order], 0.0, duration))
        before = np.concatenate([[0.0], ends])[:-1]
        starts = self.spans.starts[order]
        starts = np.where(starts < before + 1e-9, before, starts)
        kept = ends > starts
        labels = tuple(map(str, self.predicted[order[kept]]))
        return Tier("predicted", starts[kept], ends[kept], labels, 0.0, duration)


def ratio(part: float, whole: float) -> float:
    """A share, which is zero when there was nothing to count."""
    return part / whole if whole else 0.0


class Metric(Component):
    """The first value of a recipe's first metric is its headline, by which rows are compared."""

    kind: ClassVar[str] = "metric"
    lower_is_better: ClassVar[frozenset[str]] = frozenset()
    """The names of its values that are errors."""

    def values(self, counts: Counts) -> dict[str, float]:
        """Named scores, the same names whatever the counts. Each bootstrap sample calls it."""
        raise NotImplementedError

    def details(self, counts: Counts) -> dict[str, Any]:
        """Named tables as JSON, for the results file and the report's figures."""
        return {}


class ItemMetric(Metric):
    """Scores a pipeline."""

    needs: ClassVar[tuple[str, ...]] = ()
    """Methods that the classifier must have besides `log_scores`, and that are called like it."""

    def count(self, decisions: Decisions) -> Counts:
        raise NotImplementedError


class TierMetric(Metric):
    """Scores a segmenter, or any tool's label files."""

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        raise NotImplementedError

    def marks(self, reference: Tier, predicted: Tier) -> dict[str, FloatArray]:
        """Times to mark on an utterance's picture: `hits`, `misses` and `insertions`."""
        return {}
