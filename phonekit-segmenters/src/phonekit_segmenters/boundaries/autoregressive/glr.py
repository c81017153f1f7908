"""Brandt's generalised likelihood ratio test (ICASSP 1983).

With σ the residual deviation of least-squares autoregressive fits to all n samples since the
last change, to the first r and to the rest, the evidence for a change after r samples is

    D(r) = n ln σ0 - r ln σ1 - (n - r) ln σ2
"""

from typing import Annotated

import numpy as np
from annotated_types import Gt, Interval
from numpy.lib.stride_tricks import sliding_window_view

from phonekit import FloatArray, IntArray, to_samples
from phonekit_segmenters.boundaries.autoregressive.change_detector import ChangeDetector, Test

_BATCH = 48  # steps tested at once; those after a detection are wasted


def cumulative_moments(y: FloatArray, *, order: int, step: int) -> FloatArray:
    """Return running sums of the outer products of (past, sample) vectors.

    There is one for every `step` samples: (steps + 1, order + 1, order + 1). The first `order`
    samples serve only as a past.
    """
    count = (len(y) - order) // step
    rows = sliding_window_view(y, order + 1)[: count * step].copy().reshape(count, step, -1)
    moments = np.zeros((count + 1, order + 1, order + 1))
    np.cumsum(rows.transpose(0, 2, 1) @ rows, axis=0, out=moments[1:])
    return moments


def log_deviations(moments: FloatArray, counts: IntArray, *, floor: float) -> FloatArray:
    """Return n ln σ for each matrix of moments, as if noise of power `floor` were added.

    The last pivot of the Cholesky factor is the deviation that least squares leaves over.
    """
    covariances = moments / counts[:, None, None] + floor * np.eye(moments.shape[-1])
    return np.asarray(counts * np.log(np.linalg.cholesky(covariances)[:, -1, -1]))


def first_change(
    y: FloatArray, *, order: int, window: int, step: int, floor: float, threshold: float
) -> int:
    """Return how many samples of `y` precede its first change, or 0 if it has none.

    A change is detected with a right part of one window, and then placed at the r that maximises
    D, with one more window in view. r and n are multiples of `step`.
    """
    width, total = max(window // step, 1), (len(y) - order) // step
    moments = np.zeros((1, order + 1, order + 1))

    def cost(starts: IntArray | int, stops: IntArray | int) -> FloatArray:
        parts = moments[stops] - moments[starts]
        return log_deviations(parts, np.subtract(stops, starts) * step, floor=floor)

    for first in range(2 * width, total + 1, _BATCH):
        seen, last = len(moments) - 1, min(first + _BATCH + width, total)
        if last > seen:
            more = cumulative_moments(y[seen * step : last * step + order], order=order, step=step)
            moments = np.concatenate([moments, moments[-1] + more[1:]])
        n = np.arange(first, min(first + _BATCH, total + 1))
        ratios = cost(0, n) - cost(0, n - width) - cost(n - width, n)
        if (ratios > threshold).any():
            end = min(n[np.argmax(ratios > threshold)] + width, total)
            r = np.arange(width, end - width + 1)
            return int(r[np.argmin(cost(0, r) + cost(r, end))]) * step + order
    return 0


class Glr(ChangeDetector):
    """Cuts where two models explain the segment so far much better than one."""

    threshold: Annotated[float, Gt(0), "The log likelihood ratio that marks a change."] = 100.0
    step_ms: Annotated[
        float, Interval(ge=0.1, le=20), "The time between tests, and the boundaries' resolution."
    ] = 2.0

    def prepare(self, samples: FloatArray, rate: int, *, window: int, floor: float) -> Test:
        step = max(to_samples(self.step_ms / 1000, rate), 1)

        def test(start: int, stop: int) -> list[int]:
            length = first_change(
                samples[start:stop],
                order=self.order,
                window=window,
                step=step,
                floor=floor,
                threshold=self.threshold,
            )
            return [start + length] if length else []

        return test
