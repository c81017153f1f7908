"""Peak picking: from a curve of boundary probabilities to boundaries with confidences."""

from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray, Frames, IntArray, Tier, batches

Sensitivity = Annotated[
    float,
    Interval(ge=0, le=1),
    "Higher finds more boundaries, lower only the clearer ones: "
    "those are kept whose confidence exceeds 1 - sensitivity.",
]

_REACH_SECONDS = 0.1  # about a phone: a valley further off says nothing about this boundary
_PEAKS_AT_ONCE = 2**12


class Peaks(NamedTuple):
    """The ascending times of peaks in seconds, and their strengths from 0 to 1."""

    times: FloatArray
    strengths: FloatArray

    def above(self, least: float) -> "Peaks":
        """Return the peaks that are stronger than `least`."""
        kept = self.strengths > least
        return Peaks(self.times[kept], self.strengths[kept])

    def tier(self, duration: float) -> Tier:
        """Return a tier with these boundaries, whose confidences are the strengths."""
        return Tier.from_boundaries(self.times, duration, confidences=self.strengths)


def local_maxima(values: FloatArray) -> IntArray:
    """Return the indices of a curve's peaks; of a flat top, its middle. Ends are no peaks.

    >>> local_maxima(np.array([0, 2, 1, 3, 3, 3, 0, 4]))
    array([1, 4])
    """
    up, down = values[1:] > values[:-1], values[1:] < values[:-1]
    rises_end = np.flatnonzero(up[:-1] & ~up[1:]) + 1
    falls_begin = np.flatnonzero(down[1:] & ~down[:-1]) + 1
    rise = np.searchsorted(rises_end, falls_begin, "right") - 1
    first = np.diff(rise, prepend=-1) > 0  # a later fall after the same rise is a step down
    return (rises_end[rise[first]] + falls_begin[first]) // 2


def prominences(values: FloatArray, peaks: IntArray, *, reach: int) -> FloatArray:
    """Return how far each peak stands above the higher of its two valleys.

    A valley is the lowest value before the curve passes the peak, within `reach` values.
    """
    distances = np.outer(np.arange(reach + 1), [-1, 1])[..., None]
    around = values.take(peaks + distances, mode="clip")  # (distances, sides, peaks)
    passed = np.logical_or.accumulate(around > values[peaks])
    return np.asarray(values[peaks] - np.where(passed, np.inf, around).min(axis=0).max(axis=0))


def find_peaks(curve: Frames) -> Peaks:
    """Return all peaks of a one-column curve that runs from 0 to 1.

    A peak's strength is the mean of its height and its prominence: by height alone a ripple on
    a slope would count, and by prominence alone the weaker of two close boundaries would not.
    Its time is the vertex of the parabola through its three values.
    """
    values, grid = curve.values[:, 0], curve.grid
    peaks = local_maxima(values)
    reach = max(round(_REACH_SECONDS / grid.hop), 1)
    times, strengths = np.empty((2, len(peaks)))
    for part in batches(len(peaks), _PEAKS_AT_ONCE):
        before, top, after = (values[peaks[part] + shift].astype(float) for shift in (-1, 0, 1))
        bend = 2 * top - before - after
        offsets = np.divide(after - before, 2 * bend, out=np.zeros_like(bend), where=bend > 0)
        times[part] = grid.origin + grid.hop * (peaks[part] + offsets)
        strengths[part] = (top + prominences(values, peaks[part], reach=reach)) / 2
    return Peaks(times, strengths)


def pick_peaks(curve: Frames, *, threshold: float, sensitivity: float = 0.5) -> Peaks:
    """Return the peaks that count as boundaries, with confidences in place of strengths.

    Args:
        curve: One column that runs from 0 to 1.
        threshold: The strength that gets the confidence one half; the odds are scaled to fit.
        sensitivity: Peaks are kept whose confidence exceeds 1 - sensitivity. So it means the same
            for every curve, and at its default `threshold` decides.
    """
    times, strengths = find_peaks(curve)
    pro, contra = strengths * (1 - threshold), (1 - strengths) * threshold
    return Peaks(times, pro / (pro + contra)).above(1 - sensitivity)
