"""The eye model's arithmetic: each class's envelope, and how well each mask of bands does."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray, batches

MEASURES = ("acceptance", "false_acceptance", "accuracy")

_LEAST_DEVIATION = 0.01  # of a band's over all classes, so that one frame makes an envelope too
_MOST_MASKS = 512
_VALUES_AT_ONCE = 1 << 17


def envelopes(X: FloatArray, owners: IntArray) -> tuple[FloatArray, FloatArray]:
    """Return each class's mean and standard deviation in each band, as (classes, bands).

    `owners` holds the class number of each row of `X`.
    """
    members = [X[owners == owner] for owner in range(owners.max() + 1)]
    overall = X.std(axis=0)
    floor = np.where(overall > 0, _LEAST_DEVIATION * overall, 1.0)
    deviations = np.maximum([rows.std(axis=0) for rows in members], floor)
    return np.array([rows.mean(axis=0) for rows in members]), deviations


def offsets(X: FloatArray, means: FloatArray, deviations: FloatArray) -> FloatArray:
    """Return how many deviations each value lies from each class's mean: (bands, rows, classes)."""
    distances = np.subtract(X.T[:, :, None], means.T[:, None], order="C")
    return np.asarray(np.abs(distances) / deviations.T[:, None])


def log_densities(distances: FloatArray, deviations: FloatArray) -> FloatArray:
    """Return `offsets` as Gaussian log densities less a constant: (bands, rows, classes)."""
    return np.asarray(-0.5 * distances**2 - np.log(deviations.T[:, None]))


def row_batches(rows: int, *, values_per_row: int) -> Iterator[slice]:
    """Yield runs of rows whose offsets fit in the processor's cache."""
    return batches(rows, max(_VALUES_AT_ONCE // values_per_row, 1))


def masks_up_to(bands: int, *, off: int) -> BoolArray:
    """Return every mask that switches off at most `off` bands: (masks, bands).

    If those would be over 512, fewer bands are switched off.
    """
    dropped: list[tuple[int, ...]] = []
    for count in range(min(off, bands - 1) + 1):
        if len(dropped) + comb(bands, count) > _MOST_MASKS:
            break
        dropped += combinations(range(bands), count)
    return np.array([~np.isin(np.arange(bands), each) for each in dropped])


def mask_scores(
    X: FloatArray,
    owners: IntArray,
    means: FloatArray,
    deviations: FloatArray,
    masks: BoolArray,
    *,
    width: float,
) -> FloatArray:
    """Return each mask's `MEASURES`, as means over the classes: (masks, measures)."""
    classes, scores = len(means), np.zeros((len(masks), len(MEASURES)))
    sizes = np.bincount(owners)
    weights = 1 / (sizes[owners] * classes)
    for batch in row_batches(len(X), values_per_row=max(means.size, len(masks) * classes)):
        distances, own = offsets(X[batch], means, deviations), owners[batch]
        # A product with the masks adds up the bands that each leaves on.
        inside = np.tensordot(masks.astype(np.float32), distances > width, 1) == 0
        likelihoods = np.tensordot(masks, log_densities(distances, deviations), 1)
        chosen = (likelihoods + np.log(sizes)).argmax(axis=2)
        accepted = inside[:, np.arange(len(own)), own]
        others = (inside.sum(axis=2) - accepted) / max(classes - 1, 1)
        scores += np.stack([accepted, others, chosen == own], axis=1) @ weights[batch]
    return scores
