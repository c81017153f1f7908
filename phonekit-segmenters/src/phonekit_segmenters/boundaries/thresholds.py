"""How well a curve's peaks match the reference boundaries, at each threshold on their strength."""

from collections.abc import Iterable, Sequence

from phonekit import FloatArray, ratio
from phonekit_segmenters.boundaries.peaks import Peaks
from phonekit_segmenters.metrics.boundaries import detection_scores
from phonekit_segmenters.metrics.matching import match


def threshold_scores(
    references: Sequence[FloatArray],
    peaks: Sequence[Peaks],
    *,
    thresholds: Iterable[float],
    tolerance: float,
) -> list[dict[str, float]]:
    """For each threshold, the `detection_scores` of the peaks above it, pooled over recordings."""
    wanted, scores = max(sum(map(len, references)), 1), []
    for threshold in thresholds:
        found = [each.above(threshold).times for each in peaks]
        pairs = zip(references, found, strict=True)
        hits = sum(len(match(*pair, tolerance=tolerance)[0]) for pair in pairs)
        count = sum(map(len, found))
        scores.append(detection_scores(ratio(hits, count), hits / wanted, count / wanted - 1))
    return scores
