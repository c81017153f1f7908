"""How often items lie inside their own class's envelope, and inside the others'."""

from collections.abc import Hashable
from typing import Any, ClassVar

from phonekit import Counts, Decisions, ItemMetric, ratio
from phonekit_classifiers.metrics.accuracy import count_by_label, share_by_label


class Acceptance(ItemMetric):
    """The shares of items that their own class accepts, and of other classes that accept them.

    `mean_acceptance` weighs every class alike. An item of a class never trained is not accepted.
    """

    needs: ClassVar[tuple[str, ...]] = ("accepts",)
    lower_is_better: ClassVar[frozenset[str]] = frozenset({"false_acceptance"})

    def count(self, decisions: Decisions) -> Counts:
        labels = decisions.spans.labels
        inside = decisions.extras["accepts"] > 0.5  # a token that votes, by most of its frames
        own = labels[:, None] == decisions.classes
        counts: dict[Hashable, float] = {
            **count_by_label("items", labels),
            **count_by_label("accepted", labels[(inside & own).any(axis=1)]),
        }
        for name, pairs in ("others", ~own), ("falsely accepted", inside & ~own):
            keys = [(name, label) for label in decisions.classes.tolist()]
            counts.update(zip(keys, pairs.sum(axis=0).tolist(), strict=True))
            counts[name] = int(pairs.sum())
        return counts

    def values(self, counts: Counts) -> dict[str, float]:
        shares = share_by_label(counts, "accepted", "items").values()
        return {
            "acceptance": ratio(counts["accepted"], counts["items"]),
            "mean_acceptance": ratio(sum(shares), len(shares)),
            "false_acceptance": ratio(counts["falsely accepted"], counts["others"]),
        }

    def details(self, counts: Counts) -> dict[str, Any]:
        return {
            "per_label": {
                "acceptance": share_by_label(counts, "accepted", "items"),
                "false_acceptance": share_by_label(counts, "falsely accepted", "others"),
            }
        }
