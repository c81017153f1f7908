"""Which labels are taken for which."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from phonekit import Counts, Decisions, ItemMetric, ratio
from phonekit_classifiers.metrics.accuracy import count_by_label, share_by_label


class Confusion(ItemMetric):
    """The confusion matrix, each label's recall, and the mean recall of the labels that occur."""

    def count(self, decisions: Decisions) -> Counts:
        labels, predicted = decisions.spans.labels, decisions.predicted
        pairs = zip(labels.tolist(), predicted.tolist(), strict=True)
        counts: Counter[Hashable] = Counter(("taken", truth, guess) for truth, guess in pairs)
        counts.update(count_by_label("items", labels))
        counts.update(count_by_label("right", labels[predicted == labels]))
        return counts

    def values(self, counts: Counts) -> dict[str, float]:
        recalls = share_by_label(counts, "right", "items")
        return {"mean_recall": ratio(sum(recalls.values()), len(recalls))}

    def details(self, counts: Counts) -> dict[str, Any]:
        pairs = [key[1:] for key in counts if isinstance(key, tuple) and key[0] == "taken"]
        labels = sorted({label for pair in pairs for label in pair})
        matrix = [[int(counts.get(("taken", a, b), 0)) for b in labels] for a in labels]
        return {
            "confusion": {"labels": labels, "counts": matrix},
            "per_label": {"recall": share_by_label(counts, "right", "items")},
        }
