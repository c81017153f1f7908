"""Choosing the bigram's weight and the insertion penalty by the error that they lead to."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np

from phonekit import FloatArray, parallel

_WEIGHTS = 2.0 ** np.arange(-6, 10)  # classifiers' scores come on any scale
_NEARBY = 2.0 ** np.linspace(-1.5, 0.5, 5)
_PENALTIES = np.arange(-3.0, 4.0)
_AS_GOOD = 1.02  # times the least error
_USUAL_PENALTY = -1.0  # the bigram itself charges for every label


def best_weights(
    error: Callable[[float, float], float], *, weight: float | None, penalty: float | None
) -> tuple[float, float]:
    """Return the weight and penalty with the least `error`. One that is given is kept."""

    def near_best(weights: Iterable[float], penalties: Iterable[float]) -> FloatArray:
        points = list(product(weights, penalties))
        errors = np.array(parallel.in_threads(lambda point: error(*point), points))
        return np.asarray(np.array(points)[errors <= errors.min() * _AS_GOOD])

    if weight is None:
        # All small weights are alike, so the largest good one is what tells the scale.
        rough = near_best(_WEIGHTS, [_USUAL_PENALTY if penalty is None else penalty])[:, 0].max()
        weights = rough * _NEARBY
    else:
        weights = [weight]
    good = near_best(weights, _PENALTIES if penalty is None else [penalty])
    # Many points are about as good, by chance: take the most central.
    distances = np.abs(np.log2(good[:, :1] / good[:, 0])) + np.abs(good[:, 1:] - good[:, 1])
    chosen = good[distances.sum(axis=1).argmin()]
    return float(chosen[0]), float(chosen[1])
