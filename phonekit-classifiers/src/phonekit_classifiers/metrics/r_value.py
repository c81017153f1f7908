"""The R-value of Räsänen, Laine and Altosaar (2009)."""

import math


def r_value(hit_rate: float, over_segmentation: float) -> float:
    """Return the R-value: 1 for a perfect segmentation, and less for misses or insertions.

    Args:
        hit_rate: The share of the reference's boundaries that were found.
        over_segmentation: The number of predicted boundaries over the reference's, less 1.

    >>> round(r_value(0.8, 0.1), 3)
    0.782
    """
    r1 = math.hypot(1 - hit_rate, over_segmentation)
    r2 = (hit_rate - over_segmentation - 1) / math.sqrt(2)
    return 1 - (r1 + abs(r2)) / 2
