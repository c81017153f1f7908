"""Peaks that stand for two boundaries, as at the two ends of a stop's short release.

A network that learns a bump at each boundary gives one wide peak where two lie within about
20 ms. Its height is that of any other peak, but its area tells.
"""

import numpy as np

from phonekit import Frames, concatenated_ranges
from phonekit_segmenters.boundaries.peaks import Peaks, local_maxima

_REACH_SECONDS = 0.04


def split_wide_peaks(peaks: Peaks, curve: Frames, *, area: float) -> Peaks:
    """Return each peak at the median of its area, and each wide one as two, at the quartiles.

    Args:
        peaks: Of the curve.
        curve: One column that runs from 0 to 1.
        area: In seconds. A peak is wide if more lies under it, between its valleys and within
            40 ms of its top.

    >>> from phonekit import Grid
    >>> curve = Frames(np.array([[0.0], [1], [1], [1], [1], [0]]), Grid(6, 0.01, 0.01, 0.0))
    >>> split_wide_peaks(Peaks(np.array([0.025]), np.ones(1)), curve, area=0.03).times.round(3)
    array([0.015, 0.035])
    """
    values, grid = curve.values[:, 0], curve.grid
    edges = grid.origin + grid.hop * (np.arange(grid.count + 1) - 0.5)
    integral = np.r_[0, np.cumsum(values, dtype=float)] * grid.hop
    valleys = np.r_[-np.inf, grid.times[local_maxima(-values)], np.inf]
    following = np.searchsorted(valleys, peaks.times)
    starts = np.maximum(valleys[following - 1], peaks.times - _REACH_SECONDS)
    ends = np.minimum(valleys[following], peaks.times + _REACH_SECONDS)
    before, after = np.interp([starts, ends], edges, integral)
    counts = np.where(after - before > area, 2, 1)
    shares = (concatenated_ranges(np.zeros_like(counts), counts) + 0.5) / counts.repeat(counts)
    passed = before.repeat(counts) + shares * (after - before).repeat(counts)
    return Peaks(np.interp(passed, integral, edges), peaks.strengths.repeat(counts))
