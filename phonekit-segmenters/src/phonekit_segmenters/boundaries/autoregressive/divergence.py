"""The forward-backward divergence test (André-Obrecht, IEEE Trans. ASSP 36(1), 1988).

Model 0 is fitted to all samples since the last change, and model 1 to the latest window. With
their residuals e and residual variances v, each sample adds to a cumulative sum W

    w = [2 e0 e1 / v1 - (1 + v0 / v1) e0² / v0 + 1 - v0 / v1] / 2

and a bias. W rises while the models agree. Once it is a threshold below its peak, the peak was
a change.
"""

from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Interval

from phonekit import FloatArray, kernel, to_samples
from phonekit_segmenters.boundaries.autoregressive.change_detector import ChangeDetector, Test
from phonekit_segmenters.boundaries.autoregressive.short_model import short_model

_TILE = 64  # samples that pass through the lattice together
_kernel = kernel(fastmath={"contract"})


@_kernel
def burg_lattice(forward: FloatArray, backward: FloatArray, stages: FloatArray) -> None:
    """Turn samples, given in both arrays, into the residuals of a growing-memory Burg lattice.

    Each row of `stages` carries the two sums of a reflection coefficient and the last backward
    error. A stage needs only the one before it, so the samples can pass stage by stage, and no
    division has to wait for another.
    """
    for m in range(len(stages)):
        cross, power, delayed = stages[m, 0], stages[m, 1], stages[m, 2]
        for t in range(len(forward)):
            f, b, delayed = forward[t], delayed, backward[t]
            cross += 2 * f * b
            power += f * f + b * b
            k = cross / power
            forward[t], backward[t] = f - k * b, b - k * f
        stages[m, 0], stages[m, 1], stages[m, 2] = cross, power, delayed


@_kernel
def first_change(
    y: FloatArray,
    residuals: FloatArray,
    variances: FloatArray,
    order: int,
    window: int,
    floor: float,
    bias: float,
    threshold: float,
) -> int:
    """Return how many samples of `y` precede its first change, or 0 if it has none.

    `residuals` and `variances` are the short model's, from the first full window on.
    """
    stages = np.zeros((order, 3))
    for m in range(order):
        stages[m, 1] = 2 * window * floor  # so that silence divides nothing by zero
    forward, backward = np.empty(_TILE), np.empty(_TILE)
    energy, drop, peak = 0.0, 0.0, window  # drop is max W - W
    for start in range(0, len(y), _TILE):
        count = min(_TILE, len(y) - start)
        for t in range(count):
            forward[t] = backward[t] = y[start + t]
        burg_lattice(forward[:count], backward[:count], stages)
        for t in range(count):
            e0, seen = forward[t], start + t + 1
            energy += e0 * e0
            if seen > window:
                e1, v1 = residuals[seen - window], variances[seen - window]
                v0 = energy / seen + floor
                w = ((2 * e0 * e1 - e0 * e0 - v0) / v1 - e0 * e0 / v0 + 1) / 2
                drop -= w + bias
                if drop <= 0:
                    drop, peak = 0.0, seen
                elif drop > threshold:
                    return peak
    return 0


class Divergence(ChangeDetector):
    """Cuts where a model of the segment so far and one of the latest window diverge."""

    bias: Annotated[float, Gt(0), "δ: the rise of the sum per sample while the models agree."] = 0.2
    threshold: Annotated[float, Gt(0), "λ: the fall of the sum that marks a change."] = 40.0
    backward_ms: Annotated[
        Annotated[float, Ge(0)] | None,
        "A longer segment is tested again in reverse. null leaves out the backward pass.",
    ] = 100.0
    refit_ms: Annotated[
        float,
        Interval(ge=0, le=20),
        "The time between fits of the short model. 0 fits it at every sample; 1 is faster.",
    ] = 0.0

    def prepare(self, samples: FloatArray, rate: int, *, window: int, floor: float) -> Test:
        step = max(to_samples(self.refit_ms / 1000, rate), 1)
        last, first, variances = short_model(samples, self.order, window, step, floor)
        settings = self.order, window, floor, self.bias, self.threshold

        def missed(start: int, stop: int) -> list[int]:
            """Return the changes found on the way from `stop` back to `start`, ascending."""
            found: list[int] = []
            while stop - start >= 2 * window:
                windows = slice(start, stop - window + 1)
                parts = samples[start:stop], first[windows], variances[windows]
                y, e1, v1 = (part[::-1].copy() for part in parts)
                length = first_change(y, e1, v1, *settings)
                stop -= length
                if not length or stop - start < window:
                    break
                found.insert(0, stop)
            return found

        def test(start: int, stop: int) -> list[int]:
            length = first_change(samples[start:stop], last[start:], variances[start:], *settings)
            changes = [start + length] if length else []
            end = start + length if length else stop
            if self.backward_ms is not None and end - start > self.backward_ms / 1000 * rate:
                return missed(start, end) + changes
            return changes

        return test
