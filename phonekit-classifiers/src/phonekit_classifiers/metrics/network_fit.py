"""How close a network's outputs are to their targets: the divergence paper's E and Reg."""

import math
from typing import ClassVar, Protocol, runtime_checkable

from phonekit import Counts, Decisions, FloatArray, ItemMetric, ratio


@runtime_checkable
class OutputUnits(Protocol):
    """A classifier with an output from 0 to 1 for each class, as a network has.

    Its `log_scores` are the logarithms of the outputs, which need not add up to 1.
    """

    def outputs(self, X: FloatArray) -> FloatArray:
        """Return the output units' values: (rows, dimensions) -> (rows, classes)."""


class NetworkFit(ItemMetric):
    """The mean squared error and the correlation of all outputs with targets of 0 and 1."""

    needs: ClassVar[tuple[str, ...]] = ("outputs",)
    lower_is_better: ClassVar[frozenset[str]] = frozenset({"error"})

    def count(self, decisions: Decisions) -> Counts:
        outputs = decisions.extras["outputs"].astype(float)
        targets = decisions.spans.labels[:, None] == decisions.classes
        return {
            "n": outputs.size,
            "targets": float(targets.sum()),  # the sum of their squares too
            "outputs": float(outputs.sum()),
            "squares": float((outputs**2).sum()),
            "products": float(outputs[targets].sum()),
        }

    def values(self, counts: Counts) -> dict[str, float]:
        t, o, oo, ot = (
            ratio(counts[key], counts["n"]) for key in ("targets", "outputs", "squares", "products")
        )
        deviations = math.sqrt(max(oo - o * o, 0) * (t - t * t))
        return {"error": oo - 2 * ot + t, "regression": ratio(ot - o * t, deviations)}
