"""Match, omission, insertion and accuracy, as the divergence paper's Table 4 has them."""

from collections.abc import Hashable
from typing import Annotated, Any, ClassVar

from phonekit.data.arrays import FloatArray
from phonekit.data.tier import Tier
from phonekit.kinds.metric import Counts, TierMetric, ratio
from phonekit_segmenters.candidates import Selection
from phonekit_segmenters.metrics.boundaries import (
    Boundaries,
    Milliseconds,
    ToleranceMs,
    scored_times,
)
from phonekit_segmenters.metrics.matching import match

_CURVE_MS = list(range(10, 100, 10))


def rates(*, matches: float, references: float, points: float, dropped: float) -> dict[str, float]:
    """The shares by name. The two named `paper_` are worked back from the paper's table."""
    return {
        "match": ratio(matches, references),
        "omission": ratio(references - matches, references),
        "insertion": ratio(points - matches, points),
        "paper_insertion": ratio(points - references - matches, points + dropped),
        "paper_accuracy": ratio(matches, points),
    }


class MatchRate(TierMetric):
    """Match, omission, insertion and accuracy, and the share of its candidates a system dropped."""

    lower_is_better: ClassVar[frozenset[str]] = frozenset(
        {"omission", "insertion", "paper_insertion"}
    )
    tolerance_ms: ToleranceMs = 90.0
    also_ms: Annotated[
        tuple[Milliseconds, ...], "More tolerances, whose values are named like `match_20ms`."
    ] = ()

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        wanted, found = scored_times(reference, predicted)
        counts: dict[Hashable, float] = {
            "references": len(wanted),
            "points": len(found),
            "dropped": predicted.dropped if isinstance(predicted, Selection) else 0,
        }
        for ms in {self.tolerance_ms, *self.also_ms, *_CURVE_MS}:
            counts["matches", ms] = len(match(wanted, found, tolerance=ms / 1000)[0])
        return counts

    def values(self, counts: Counts) -> dict[str, float]:
        values = self._at(self.tolerance_ms, counts)
        values["dropped"] = ratio(counts["dropped"], counts["points"] + counts["dropped"])
        for ms in self.also_ms:
            values |= {f"{name}_{ms:g}ms": value for name, value in self._at(ms, counts).items()}
        return values

    def details(self, counts: Counts) -> dict[str, Any]:
        points = [self._at(ms, counts) for ms in _CURVE_MS]
        curves = {name: [point[name] for point in points] for name in points[0]}
        return {"tolerance": {"ms": _CURVE_MS, **curves}}

    def marks(self, reference: Tier, predicted: Tier) -> dict[str, FloatArray]:
        return Boundaries(tolerance_ms=self.tolerance_ms).marks(reference, predicted)

    def _at(self, ms: float, counts: Counts) -> dict[str, float]:
        return rates(
            matches=counts["matches", ms],
            references=counts["references"],
            points=counts["points"],
            dropped=counts["dropped"],
        )
