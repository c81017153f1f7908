"""Intervals with a confidence, as CTM files and tables list them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonekit import Tier

Scored = tuple[float, float, str, float]
"""A start, an end, a label and its confidence, which is NaN where there is none."""


def scored_tier(name: str, intervals: Sequence[Scored]) -> Tier:
    """Return the intervals as a tier, with `scores` if any has one."""
    scores = np.array([each[3] for each in intervals])
    tier = Tier.from_intervals(name, (each[:3] for each in intervals))
    return tier if np.isnan(scores).all() else replace(tier, scores=scores)
