"""Temperature scaling (Guo et al., 2017), which makes a classifier's probabilities reliable."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from phonekit import Array, FloatArray, IntArray
from phonekit_classifiers.probabilities import softmax

_FOLDS = 5
ENOUGH_ROWS = 1000  # for one number
_TEMPERATURES = np.geomspace(100, 0.001, 80)
# scikit-learn's rules forbid a prediction to change its estimator, so these are kept apart.
_FOUND: WeakKeyDictionary[Any, tuple[FloatArray, float]] = WeakKeyDictionary()


def calibrated(
    scores: FloatArray, classifier: Any, X: FloatArray, y: Array, **settings: Any
) -> FloatArray:
    """Return a classifier's log scores as probabilities, (rows, classes).

    Its temperature is found once for its training vectors `X` and `y`, by copies of it with these
    `settings` changed.
    """
    if classifier not in _FOUND or _FOUND[classifier][0] is not X:
        _FOUND[classifier] = X, held_out_temperature(classifier, X, y, **settings)
    return softmax(scores / _FOUND[classifier][1])


def held_out_temperature(classifier: Any, X: FloatArray, y: Array, **settings: Any) -> float:
    """Return what to divide the log scores by, so that their softmax predicts unseen rows best.

    Copies of the classifier are fitted on four fifths of each class and scored on the rest, fold
    after fold until 1,000 rows have been scored. With no row to spare, the result is 1.
    """
    from sklearn.base import clone

    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    # Consecutive rows of a class go into one fold, as they tend to share their speaker.
    ranks = np.argsort(np.argsort(codes, kind="stable")) - (np.cumsum(sizes) - sizes)[codes]
    folds = np.where(sizes[codes] > 1, ranks * _FOLDS // sizes[codes], -1)
    scores, truth = [], np.empty(0, dtype=np.intp)
    for fold in np.unique(folds[folds >= 0]):
        held = np.flatnonzero(folds == fold)
        held = held[:: 1 + len(held) // (2 * ENOUGH_ROWS)]
        kept = folds != fold
        copy = clone(classifier).set_params(**settings)
        scores.append(copy.fit(X[kept], y[kept]).log_scores(X[held]))
        truth = np.append(truth, codes[held])
        if len(truth) >= ENOUGH_ROWS:
            break
    return best_temperature(np.concatenate(scores), truth) if scores else 1.0


def best_temperature(scores: FloatArray, truth: IntArray) -> float:
    """Return the divisor of log scores, (rows, classes), whose softmax has the best Brier score.

    `truth` holds each row's class number. The log loss would follow a few gross errors.
    """
    rows, classes = scores.shape
    # As in Platt's method the targets are softened, or separable classes would give certainty.
    targets = (np.eye(classes)[truth] * rows + 1 / classes) / (rows + 1)
    errors = [np.square(softmax(scores / each) - targets).sum() for each in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(errors)])
