"""One segmenter's boundaries, kept where another's curve supports them."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import BoolArray, CurveSegmenter, FloatArray, Recording, Tier, nested
from phonekit_segmenters.boundaries.candidates import Selector
from phonekit_segmenters.boundaries.filters import moving_max
from phonekit_segmenters.metrics.selection import Selection


def strongest(times: FloatArray, strengths: FloatArray, *, gap: float) -> BoolArray:
    """Return which ascending times remain when each, strongest first, drops its neighbours.

    Neighbours are less than `gap` seconds away.
    """
    kept, free = np.zeros(len(times), dtype=bool), np.ones(len(times), dtype=bool)
    firsts = np.searchsorted(times, times - gap, "right")
    stops = np.searchsorted(times, times + gap)
    for index in np.argsort(-strengths, kind="stable"):
        if free[index]:
            kept[index], free[firsts[index] : stops[index]] = True, False
    return kept


class Prune(Selector):
    """Keeps the candidates at which another segmenter's curve is high. Their times do not move."""

    evidence: Annotated[
        CurveSegmenter,
        "Whose curve decides. For a classifier of boundary frames: `boundary-classifier`.",
    ] = nested("spectral-change")
    threshold: Annotated[float, Interval(ge=0, le=1), "The least evidence for a candidate."] = 0.2
    reach_ms: Annotated[
        float, Interval(ge=0, le=1000), "The curve's highest value this close to it counts."
    ] = 5.0
    gap_ms: Annotated[
        float, Interval(ge=0, le=10_000), "Of candidates closer than this, the weaker is dropped."
    ] = 30.0

    def segment(self, audio: Recording) -> Tier:
        candidates = self.candidates(audio)
        with self.evidence.blamed():
            curve = self.evidence.curve(audio)
        times, reach = candidates.boundaries, round(self.reach_ms / 1000 / curve.grid.hop)
        support = moving_max(curve.values[:, 0], reach=reach)[curve.grid.nearest(times)]
        kept = (support >= self.threshold) & strongest(times, support, gap=self.gap_ms / 1000)
        return Selection.of(candidates, kept, support)
