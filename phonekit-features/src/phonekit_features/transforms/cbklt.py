"""The class-based Karhunen-Loève transform, a form of linear discriminant analysis."""

from typing import Annotated, Any

import numpy as np
from annotated_types import Ge, Interval

from phonekit import Array, FloatArray, IntArray, PhonekitError, parts_of_rows
from phonekit_features.transforms.learned import Learned
from phonekit_features.transforms.moments import divisor, row_blocks

_NEGLIGIBLE = 1e-9
"""An eigenvalue below this share of the largest is rounding, not a direction."""


def part_classes(labels: Array, *, parts: int) -> IntArray:
    """Return a class number for each frame, given its label.

    Each run of one label is cut into `parts` equal parts, and each part of a label is a class.

    >>> part_classes(np.array(["a", "a", "b", "b"]), parts=2)
    array([0, 1, 2, 3])
    """
    codes = np.unique(labels, return_inverse=True)[1]
    firsts = np.flatnonzero(np.diff(codes, prepend=-1))
    lengths = np.diff(firsts, append=len(codes))
    return np.asarray(codes * parts + parts_of_rows(lengths, parts))


def class_scatter(values: FloatArray, labels: Array) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the frames' mean, and their covariances within and between the classes."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    means = np.stack([np.bincount(classes, column) for column in values.T], 1) / counts[:, None]
    within = np.zeros((values.shape[1], values.shape[1]))
    for rows in row_blocks(len(values)):
        residuals = values[rows] - means[classes[rows]]
        within += residuals.T @ residuals
    priors = counts / len(values)
    mean = priors @ means
    return mean, within / len(values), (means - mean).T * priors @ (means - mean)


def discriminants(within: FloatArray, between: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the directions that separate the classes best, and their eigenvalues.

    The directions are columns, best first. They whiten `within` and diagonalise `between`. Those
    in which nothing varies within the classes, or the class means do not differ, are left out.
    """
    scale = divisor(np.sqrt(np.diag(within))).astype(float)  # so that units do not decide the rank
    variances, axes = _leading(within / np.outer(scale, scale))
    whitening = axes / np.sqrt(variances) / scale[:, None]
    eigenvalues, axes = _leading(whitening.T @ between @ whitening)
    directions = whitening @ axes
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    return directions * np.sign(directions.max(axis=0) + directions.min(axis=0)), eigenvalues


def _leading(covariance: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the eigenvalues that are more than rounding, largest first, and their vectors."""
    values, vectors = np.linalg.eigh(covariance)
    kept = np.flatnonzero(values > _NEGLIGIBLE * values.max(initial=0))[::-1]
    return values[kept], vectors[:, kept]


class Cbklt(Learned):
    """Whiten within the classes, then keep the directions in which their means differ most."""

    dimensions: Annotated[
        Annotated[int, Ge(1)] | None, "How many directions to keep. If unset, `threshold` decides."
    ] = None
    threshold: Annotated[
        float, Interval(gt=0, le=1), "The share of the eigenvalues' sum that must be kept."
    ] = 0.99
    pieces: Annotated[
        int, Interval(ge=1, le=10), "Each run of a label is cut into so many parts, a class each."
    ] = 1

    def fit(self, values: FloatArray, labels: Array) -> None:
        mean, within, between = class_scatter(values, part_classes(labels, parts=self.pieces))
        directions, eigenvalues = discriminants(within, between)
        if not len(eigenvalues):
            raise PhonekitError(
                f"The {self.title} needs training frames of two or more classes that differ. "
                "Train it on labelled items, or leave it out."
            )
        shares = np.cumsum(eigenvalues)
        shares /= shares[-1]
        count = self.dimensions or int(np.searchsorted(shares, self.threshold)) + 1
        self.offset_ = mean.astype(np.float32)
        self.projection_ = np.ascontiguousarray(directions[:, :count], dtype=np.float32)
        self.share_ = float(shares[:count][-1])

    def mapped(self, centred: FloatArray) -> FloatArray:
        return centred @ self.projection_

    def summary(self) -> dict[str, Any]:
        kept = self.projection_.shape[1]
        summary: dict[str, Any] = {"dimensions": kept, "eigenvalue_share": self.share_}
        if kept < (self.dimensions or 0):
            summary["notes"] = [
                f"CBKLT kept {kept} dimensions, not {self.dimensions}: "
                "the class means differ in no more."
            ]
        return summary
