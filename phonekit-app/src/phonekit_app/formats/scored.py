"""Intervals with a confidence, as CTM files and tables list them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonekit import Tier

Scored = tuple[float, float, str, float]
"""A start, an end, a label and its confidence, which is NaN where there is none."""


def scored_tier(name: str, intervals: Sequence[Scored]) -> Tier:
    """Return the intervals as a tier, with `scores` if any has one."""
    starts, ends, scores = (np.array([each[n] for each in intervals], float) for n in (0, 1, 3))
    labels = tuple([each[2] for each in intervals])
    tier = Tier(
        name, starts, ends, labels, float(starts.min(initial=0)), float(ends.max(initial=0))
    )
    return tier if np.isnan(scores).all() else replace(tier, scores=scores)
