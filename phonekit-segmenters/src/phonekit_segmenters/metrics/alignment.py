"""How close an aligner puts each boundary to where it belongs."""

from collections.abc import Hashable
from typing import Annotated, Any

import numpy as np
from annotated_types import MinLen

from phonekit import BoolArray, Counts, FloatArray, Tier, TierMetric, ratio
from phonekit_segmenters.metrics.boundaries import Milliseconds, count_errors, error_histogram
from phonekit_segmenters.metrics.counterparts import counterparts
from phonekit_segmenters.metrics.matching import within

_BIN_MS = 5.0


def boundary_errors(reference: Tier, predicted: Tier) -> FloatArray:
    """How much later than each reference boundary the same edge of the same phone is predicted.

    Where the prediction parts two neighbours, as by a pause, the worse of their edges counts.
    Where it has neither of them, the error is infinite.
    """
    ours, theirs = counterparts(reference, predicted)
    edges = np.concatenate([reference.starts[ours], reference.ends[ours]])
    offsets = np.concatenate([predicted.starts[theirs], predicted.ends[theirs]]) - edges
    worst_last = np.argsort(np.abs(offsets))
    errors = dict(zip(edges[worst_last].tolist(), offsets[worst_last].tolist(), strict=True))
    return np.array([errors.get(time, np.inf) for time in reference.boundaries.tolist()])


class Alignment(TierMetric):
    """The share of the reference's boundaries that the same phones put within each tolerance."""

    tolerances_ms: Annotated[
        tuple[Milliseconds, ...], MinLen(1), "Each gives a value named like `within_20ms`."
    ] = (20.0, 10.0, 25.0, 50.0)
    pause_edges: Annotated[
        bool, "Without them, isolated words are scored on the boundaries inside them alone."
    ] = True

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        errors = boundary_errors(reference, predicted)[self._scored(reference)]
        counts: dict[Hashable, float] = {"boundaries": len(errors)}
        for ms in self.tolerances_ms:
            counts["within", ms] = int(within(errors, tolerance=ms / 1000).sum())
        return {**counts, **count_errors(errors, bin_ms=_BIN_MS)}

    def values(self, counts: Counts) -> dict[str, float]:
        return {
            f"within_{ms:g}ms": ratio(counts["within", ms], counts["boundaries"])
            for ms in self.tolerances_ms
        }

    def details(self, counts: Counts) -> dict[str, Any]:
        return {"errors": error_histogram(counts, bin_ms=_BIN_MS)}

    def marks(self, reference: Tier, predicted: Tier) -> dict[str, FloatArray]:
        scored = self._scored(reference)
        times, errors = reference.boundaries[scored], boundary_errors(reference, predicted)[scored]
        hit = within(errors, tolerance=self.tolerances_ms[0] / 1000)
        return {"hits": (times + errors)[hit], "misses": times[~hit], "insertions": np.empty(0)}

    def _scored(self, reference: Tier) -> BoolArray:
        times, spoken = reference.boundaries, ~reference.silent
        if self.pause_edges:
            return np.ones(len(times), dtype=bool)
        return np.isin(times, reference.starts[spoken]) & np.isin(times, reference.ends[spoken])
