"""The share of items that get their own label."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from phonekit import Array, Counts, Decisions, ItemMetric, ratio


def count_by_label(name: str, labels: Array) -> Counter[Hashable]:
    """Return how often each label occurs, under `(name, label)`, and the sum under `name`."""
    counts: Counter[Hashable] = Counter((name, label) for label in labels.tolist())
    counts[name] = len(labels)
    return counts


def share_by_label(counts: Counts, part: str, whole: str) -> dict[str, float]:
    """Return `counts[part, label] / counts[whole, label]` for each label."""
    labels = sorted(key[1] for key in counts if isinstance(key, tuple) and key[0] == whole)
    return {
        label: counts.get((part, label), 0) / counts[whole, label]
        for label in labels
        if counts[whole, label]
    }


class Accuracy(ItemMetric):
    """The share of items that are labelled rightly. A label never trained on is an error."""

    def count(self, decisions: Decisions) -> Counts:
        labels = decisions.spans.labels
        right = labels[decisions.predicted == labels]
        return {**count_by_label("items", labels), **count_by_label("right", right)}

    def values(self, counts: Counts) -> dict[str, float]:
        return {"accuracy": ratio(counts["right"], counts["items"])}

    def details(self, counts: Counts) -> dict[str, Any]:
        return {"per_label": {"accuracy": share_by_label(counts, "right", "items")}}
