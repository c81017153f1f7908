"""Boundary scores as many papers count them, where one boundary may match several."""

from typing import Any

from phonekit import Counts, Tier, TierMetric, ratio
from phonekit_segmenters.metrics.boundaries import ToleranceMs, detection_scores, scored_times
from phonekit_segmenters.metrics.matching import nearest_errors, within


class Lenient(TierMetric):
    """A boundary is right if any on the other side is near. Only for comparing with papers."""

    tolerance_ms: ToleranceMs = 20.0

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        wanted, found = scored_times(reference, predicted)
        tolerance = self.tolerance_ms / 1000
        return {
            "reference": len(wanted),
            "predicted": len(found),
            "recalled": int(within(nearest_errors(wanted, found), tolerance=tolerance).sum()),
            "right": int(within(nearest_errors(found, wanted), tolerance=tolerance).sum()),
        }

    def values(self, counts: Counts) -> dict[str, float]:
        precision = ratio(counts["right"], counts["predicted"])
        recall = ratio(counts["recalled"], counts["reference"])
        # Recall over precision is the true ratio of the two counts only when hits are one to one.
        # Those papers use it regardless, and it is what hides their doubled boundaries.
        excess = ratio(recall, precision) or ratio(counts["predicted"], counts["reference"])
        scores = detection_scores(precision, recall, excess - 1)
        return {f"lenient_{name}": value for name, value in scores.items()}

    def details(self, counts: Counts) -> dict[str, Any]:
        return {"tolerance_ms": dict.fromkeys(self.values(counts), self.tolerance_ms)}
