"""A tier of boundaries that remembers how many candidates were dropped to make it."""

from dataclasses import dataclass
from typing import Self

from phonekit import BoolArray, FloatArray, Tier


@dataclass(frozen=True, eq=False)
class Selection(Tier):
    """The boundaries that a segmenter kept of another segmenter's candidates."""

    dropped: int = 0
    """How many it did not keep. The divergence paper's insertion rate is a share of both."""

    @classmethod
    def of(cls, candidates: Tier, kept: BoolArray, confidences: FloatArray | None = None) -> Self:
        """Return the `kept` candidates. `confidences`, one for each candidate, replace theirs."""
        rated = candidates.confidences if confidences is None else confidences
        rated = None if rated is None else rated[kept]
        tier = Tier.from_boundaries(candidates.boundaries[kept], candidates.end, confidences=rated)
        return cls(**vars(tier), dropped=int((~kept).sum()))
