"""Precision, recall, F1 and the R-value of boundaries, matched one to one."""

from collections import Counter
from collections.abc import Hashable
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval

from phonekit import Counts, FloatArray, Tier, TierMetric, ratio
from phonekit_classifiers import r_value
from phonekit_segmenters.metrics.matching import match, nearest_errors

Milliseconds = Annotated[float, Interval(gt=0, le=10_000)]
ToleranceMs = Annotated[Milliseconds, "How far to each side a boundary may be off."]

# The details run to 2.5 tolerances in quarters of one: 5 to 50 ms by default.
_STEPS_PER_TOLERANCE = 4
_STEPS = 10


def detection_scores(precision: float, recall: float, over_segmentation: float) -> dict[str, float]:
    """Return F1, precision, recall and R-value by name.

    `over_segmentation` is the number of predicted boundaries over the reference's, less 1.
    """
    return {
        "f1": ratio(2 * precision * recall, precision + recall),
        "precision": precision,
        "recall": recall,
        "r_value": r_value(recall, over_segmentation),
    }


def scored_times(reference: Tier, predicted: Tier) -> tuple[FloatArray, FloatArray]:
    """Return the reference's boundaries, and the predicted ones between its two ends."""
    found = predicted.boundaries
    return reference.boundaries, found[(found > reference.start) & (found < reference.end)]


def count_errors(errors: FloatArray, *, bin_ms: float) -> Counter[Hashable]:
    """Return a histogram of errors in seconds, as counts that can be added up."""
    bins = np.round(errors * 1000 / bin_ms)
    # The two outermost bins hold all that lies beyond. A boundary with no partner is in none.
    bins = np.clip(bins[np.isfinite(bins)], -_STEPS - 1, _STEPS + 1)
    return Counter(("error", int(index)) for index in bins)


def error_histogram(counts: Counts, *, bin_ms: float) -> dict[str, Any]:
    """Return the bins' centres in ms, their counts, and the counts beyond each end."""
    bins = range(-_STEPS, _STEPS + 1)
    return {
        "ms": [index * bin_ms for index in bins],
        "counts": [counts.get(("error", index), 0) for index in bins],
        "earlier": counts.get(("error", -_STEPS - 1), 0),
        "later": counts.get(("error", _STEPS + 1), 0),
    }


class Boundaries(TierMetric):
    """F1, precision, recall and R-value. No boundary counts twice, and a file's ends never do."""

    tolerance_ms: ToleranceMs = 20.0
    also_ms: Annotated[
        tuple[Milliseconds, ...], "More tolerances, whose values are named like `f1_10ms`."
    ] = ()

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        wanted, found = scored_times(reference, predicted)
        counts: dict[Hashable, float] = {"reference": len(wanted), "predicted": len(found)}
        for ms in {*self._curve_ms, *self.also_ms}:
            counts["hits", ms] = len(match(wanted, found, tolerance=ms / 1000)[0])
        return {**counts, **count_errors(nearest_errors(wanted, found), bin_ms=self._step_ms)}

    def values(self, counts: Counts) -> dict[str, float]:
        values = self._at(self.tolerance_ms, counts)
        for ms in self.also_ms:
            values |= {f"{name}_{ms:g}ms": value for name, value in self._at(ms, counts).items()}
        return values

    def details(self, counts: Counts) -> dict[str, Any]:
        points = [self._at(ms, counts) for ms in self._curve_ms]
        curves = {name: [point[name] for point in points] for name in points[0]}
        return {
            "tolerance": {"ms": self._curve_ms, **curves},
            "tolerance_ms": dict.fromkeys(points[0], self.tolerance_ms),
            "errors": error_histogram(counts, bin_ms=self._step_ms),
        }

    def marks(self, reference: Tier, predicted: Tier) -> dict[str, FloatArray]:
        wanted, found = scored_times(reference, predicted)
        matched, hits = match(wanted, found, tolerance=self.tolerance_ms / 1000)
        return {
            "hits": found[hits],
            "misses": np.delete(wanted, matched),
            "insertions": np.delete(found, hits),
        }

    @property
    def _step_ms(self) -> float:
        return self.tolerance_ms / _STEPS_PER_TOLERANCE

    @property
    def _curve_ms(self) -> list[float]:
        return [step * self._step_ms for step in range(1, _STEPS + 1)]

    def _at(self, ms: float, counts: Counts) -> dict[str, float]:
        hits, wanted, found = counts["hits", ms], counts["reference"], counts["predicted"]
        return detection_scores(ratio(hits, found), ratio(hits, wanted), ratio(found, wanted) - 1)
