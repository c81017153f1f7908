"""Match, omission, insertion and accuracy, as the divergence paper's Table 4 has them."""

from typing import Annotated, Literal

from phonekit import Counts, Tier, ratio
from phonekit_segmenters.metrics.boundaries import Boundaries, Milliseconds, ToleranceMs
from phonekit_segmenters.metrics.selection import Selection

_PAPERS_MS = range(10, 100, 10)
_ERRORS = ("omission", "insertion", "paper_insertion")


def rates(*, matches: float, references: float, points: float, dropped: float) -> dict[str, float]:
    """Return the shares by name. The two named `paper_` are worked back from the paper's table."""
    return {
        "match": ratio(matches, references),
        "omission": ratio(references - matches, references),
        "insertion": ratio(points - matches, points),
        "paper_insertion": ratio(points - references - matches, points + dropped),
        "paper_accuracy": ratio(matches, points),
    }


class MatchRate(Boundaries):
    """Match, omission, insertion and accuracy, and the share of its candidates a system dropped."""

    tolerance_ms: ToleranceMs = 90.0
    also_ms: Annotated[
        tuple[Milliseconds, ...], "More tolerances, whose values are named like `match_20ms`."
    ] = ()
    insertions_of: Annotated[
        Literal["candidates", "points"],
        "What `paper_insertion` is a share of: the points before any were dropped, as in the "
        "paper, or the system's own.",
    ] = "candidates"

    @property
    def lower_is_better(self) -> frozenset[str]:  # type: ignore[override]
        suffixes = ["", *(f"_{ms:g}ms" for ms in self.also_ms)]
        return frozenset(name + suffix for name in _ERRORS for suffix in suffixes)

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        dropped = predicted.dropped if isinstance(predicted, Selection) else 0
        return {**super().count(reference, predicted), "dropped": dropped}

    def values(self, counts: Counts) -> dict[str, float]:
        dropped = ratio(counts["dropped"], counts["predicted"] + counts["dropped"])
        return super().values(counts) | {"dropped": dropped}

    @property
    def _curve_ms(self) -> list[float]:
        return sorted({self.tolerance_ms, *_PAPERS_MS})

    def _at(self, ms: float, counts: Counts) -> dict[str, float]:
        return rates(
            matches=counts["hits", ms],
            references=counts["reference"],
            points=counts["predicted"],
            dropped=counts["dropped"] if self.insertions_of == "candidates" else 0,
        )
