"""The R-value of Räsänen, Laine and Altosaar (2009)."""

import math


def r_value(hit_rate: float, over_segmentation: float) -> float:
    """How near the two shares are to the ideal of 1 and 0."""
    r1 = math.hypot(1 - hit_rate, over_segmentation)
    r2 = (hit_rate - over_segmentation - 1) / math.sqrt(2)
    return 1 - (r1 + abs(r2)) / 2
