"""Metrics: additive counts for each utterance, then values from the summed counts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from phonekit.data import Array, FloatArray, Tier
from phonekit.kinds.component import Component
from phonekit.kinds.items import Spans

Counts = Mapping[Hashable, float]
"""A metric's counts by any keys. Summed counts read as zero for a key never counted."""


@dataclass(frozen=True, eq=False)
class Decisions:
    """A pipeline's scores for one utterance's items, which an `ItemMetric` counts.

    >>> item = Spans.whole(1.0)
    >>> Decisions(item, np.array(["a", "i"]), np.log([[0.2, 0.8]])).predicted.tolist()
    ['i']
    """

    spans: Spans
    """The items, with their true labels."""
    classes: Array
    log_scores: FloatArray
    """(items, classes)"""
    extras: Mapping[str, Array] = field(default_factory=dict)
    """The outputs of the classifier's methods that metrics ask for in `needs`."""

    @property
    def predicted(self) -> Array:
        """The class with the top score, for each item."""
        return np.asarray(self.classes[self.log_scores.argmax(axis=1)])

    def as_tier(self, duration: float) -> Tier:
        """Return the items with their predicted labels. Of two that overlap, the later is cut."""
        order = np.argsort(self.spans.starts, kind="stable")
        ends = np.maximum.accumulate(np.clip(self.spans.ends[order], 0.0, duration))
        before = np.concatenate([[0.0], ends])[:-1]
        starts = self.spans.starts[order]
        starts = np.where(starts < before + 1e-9, before, starts)
        kept = ends > starts
        labels = tuple(map(str, self.predicted[order[kept]]))
        return Tier("predicted", starts[kept], ends[kept], labels, 0.0, duration)


def ratio(part: float, whole: float) -> float:
    """Return `part / whole`, or zero where there was nothing to count.

    >>> ratio(1, 4), ratio(0, 0)
    (0.25, 0.0)
    """
    return part / whole if whole else 0.0


class Metric(Component):
    """Scores a system by counts that add up over utterances.

    The first value of a recipe's first metric is its headline, by which rows are compared.
    """

    kind: ClassVar[str] = "metric"
    lower_is_better: ClassVar[frozenset[str]] = frozenset()
    """The names of its values that are errors, as in `frozenset({"error"})`."""

    def values(self, counts: Counts) -> dict[str, float]:
        """Return named scores of summed counts, with the same names whatever the counts."""
        raise NotImplementedError

    def details(self, counts: Counts) -> dict[str, Any]:
        """Return named tables as JSON, for the results file and the report's figures."""
        return {}


class ItemMetric(Metric):
    """Scores a pipeline's decisions. Define `count` and `values`.

    >>> class Errors(ItemMetric):
    ...     def count(self, decisions):
    ...         return {"wrong": (decisions.predicted != decisions.spans.labels).sum()}
    ...
    ...     def values(self, counts):
    ...         return {"errors": counts["wrong"]}
    """

    needs: ClassVar[tuple[str, ...]] = ()
    """Methods that the classifier must have besides `log_scores`, and that are called like it."""

    def count(self, decisions: Decisions) -> Counts:
        """Return one utterance's counts."""
        raise NotImplementedError


class TierMetric(Metric):
    """Scores a segmenter, or any tool's label files. Define `count` and `values`.

    >>> class Rate(TierMetric):
    ...     def count(self, reference, predicted):
    ...         return {"intervals": len(predicted), "seconds": reference.end}
    ...
    ...     def values(self, counts):
    ...         return {"rate": ratio(counts["intervals"], counts["seconds"])}
    """

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        """Return one utterance's counts."""
        raise NotImplementedError

    def marks(self, reference: Tier, predicted: Tier) -> dict[str, FloatArray]:
        """Return the times to mark on an utterance's picture: `hits`, `misses` and `insertions`."""
        return {}
