"""The threshold on a curve's peaks that matches reference boundaries best."""

from collections.abc import Sequence

import numpy as np

from phonekit import FloatArray, ratio
from phonekit_segmenters.boundaries.filters import correlate, gaussian
from phonekit_segmenters.boundaries.peaks import Peaks
from phonekit_segmenters.metrics.boundaries import detection_scores
from phonekit_segmenters.metrics.matching import match

_THRESHOLDS = np.arange(2, 99) / 100
_SMOOTHING = gaussian(4.0)  # a few hundred boundaries give a ragged score with a chance maximum


def best_threshold(
    references: Sequence[FloatArray], peaks: Sequence[Peaks], *, tolerance: float = 0.02
) -> tuple[float, float]:
    """Return the peak strength that gives the best sum of F1 and R-value, and the F1 there.

    Args:
        references: Each recording's true boundaries, in seconds.
        peaks: All peaks of each recording's curve.
        tolerance: How many seconds a boundary may be off.

    >>> peaks = Peaks(np.array([0.1, 0.15, 0.2]), np.array([0.7, 0.3, 0.9]))
    >>> best_threshold([np.array([0.1, 0.2])], [peaks])
    (0.5, 1.0)
    """
    wanted, scores = max(sum(map(len, references)), 1), []
    for threshold in _THRESHOLDS:
        found = [each.above(threshold).times for each in peaks]
        pairs = zip(references, found, strict=True)
        hits = sum(len(match(*pair, tolerance=tolerance)[0]) for pair in pairs)
        count = sum(map(len, found))
        scores.append(detection_scores(ratio(hits, count), hits / wanted, count / wanted - 1))
    merits = correlate(np.array([each["f1"] + each["r_value"] for each in scores]), _SMOOTHING)
    ties = np.flatnonzero(merits == merits.max())
    best = ties[len(ties) // 2]
    return float(_THRESHOLDS[best]), scores[best]["f1"]
