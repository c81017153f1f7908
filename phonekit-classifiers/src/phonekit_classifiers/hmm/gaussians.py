"""Gaussian mixtures of many states, scored by one matrix product.

A Gaussian's log density is a polynomial of degree two in the frame, so it is the dot product of
its coefficients with the frame's terms 1, x_i and x_i x_j. All Gaussians share those terms.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonekit import FloatArray, IntArray, batches, concatenated_ranges, kernel

_BLOCK_FRAMES = 256  # so that a block's terms and scores stay in the processor's cache
_NEGLIGIBLE = -40.0  # lower log ratios add nothing to a sum, and their exponentials are slow


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Several Gaussian mixtures, with their components stored end to end.

    Args:
        sizes: How many components each mixture has, (mixtures,).
        weights: (components,). Those of one mixture add up to 1.
        means: (components, dimensions).
        covariances: (components, dimensions, dimensions), or (components, dimensions) if diagonal.

    >>> Mixtures(np.array([1, 2]), np.array([1, 0.5, 0.5]), np.zeros((3, 4)), np.ones((3, 4))).full
    False
    """

    sizes: IntArray
    weights: FloatArray
    means: FloatArray
    covariances: FloatArray

    @classmethod
    def joined(cls, parts: Sequence["Mixtures"]) -> "Mixtures":
        """Return the mixtures of all the parts, in order."""
        fields = [(part.sizes, part.weights, part.means, part.covariances) for part in parts]
        return cls(*map(np.concatenate, zip(*fields, strict=True)))

    @property
    def full(self) -> bool:
        """Whether the covariances are full matrices."""
        return self.covariances.ndim == 3

    def components(self, chosen: IntArray) -> IntArray:
        """Return the rows of the components of the mixtures with these numbers."""
        return concatenated_ranges((np.cumsum(self.sizes) - self.sizes)[chosen], self.sizes[chosen])

    def take(self, chosen: IntArray) -> "Mixtures":
        """Return the mixtures with these numbers."""
        rows = self.components(chosen)
        return Mixtures(
            self.sizes[chosen], self.weights[rows], self.means[rows], self.covariances[rows]
        )

    @cached_property
    def coefficients(self) -> FloatArray:
        """Each component's log weight plus log density, as factors of `quadratic_terms`."""
        dimensions = self.means.shape[1]
        if self.full:
            precisions = np.linalg.inv(self.covariances)
            linear = np.einsum("gij,gj->gi", precisions, self.means)
            log_determinants = np.linalg.slogdet(self.covariances)[1]
            i, j = np.tril_indices(dimensions)
            quadratic = precisions[:, i, j] * np.where(i == j, -0.5, -1.0)
        else:
            linear, quadratic = self.means / self.covariances, -0.5 / self.covariances
            log_determinants = np.log(self.covariances).sum(axis=1)
        constant = np.log(self.weights) - 0.5 * (
            dimensions * np.log(2 * np.pi) + log_determinants + (linear * self.means).sum(axis=1)
        )
        return np.column_stack([constant, linear, quadratic]).astype(np.float32)


class Whitening:
    """The change of coordinates that gives one Gaussian zero mean and unit covariance.

    Raw quadratic terms are large and cancel, which float32 would not survive.
    """

    def __init__(self, mean: FloatArray, covariance: FloatArray) -> None:
        self.mean, self.full = mean.astype(np.float32), covariance.ndim == 2
        self.root = np.linalg.cholesky(covariance) if self.full else np.sqrt(covariance)
        self.inverse = np.linalg.inv(self.root) if self.full else 1 / self.root
        self.log_jacobian = -float(np.log(np.diag(self.root) if self.full else self.root).sum())
        """What to add to a log density of whitened frames to get that of the original ones."""

    def frames(self, X: FloatArray) -> FloatArray:
        return self._times(self.inverse.astype(np.float32), X - self.mean).astype(np.float32)

    def whitened(self, mixtures: Mixtures) -> Mixtures:
        means = self._times(self.inverse, mixtures.means - self.mean)
        covariances = self._around(self.inverse, mixtures.covariances)
        return Mixtures(mixtures.sizes, mixtures.weights, means, covariances)

    def restored(self, mixtures: Mixtures) -> Mixtures:
        means = self._times(self.root, mixtures.means) + self.mean
        covariances = self._around(self.root, mixtures.covariances)
        return Mixtures(mixtures.sizes, mixtures.weights, means, covariances)

    def _times(self, factor: FloatArray, rows: FloatArray) -> FloatArray:
        return rows @ factor.T if self.full else rows * factor

    def _around(self, factor: FloatArray, covariances: FloatArray) -> FloatArray:
        return factor @ covariances @ factor.T if self.full else covariances * factor**2


class Scorer:
    """Computes the log densities of frames under Gaussian mixtures, quickly and in float32.

    Args:
        mixtures: In the frames' own units. They are whitened here, for precision.

    >>> normal = Mixtures(np.array([1]), np.ones(1), np.zeros((1, 1)), np.ones((1, 1)))
    >>> Scorer(normal)(np.array([[0.0], [1.0]])).round(2)
    array([[-0.92],
           [-1.42]], dtype=float32)
    """

    def __init__(self, mixtures: Mixtures) -> None:
        self.whitening = Whitening(
            np.median(mixtures.means, axis=0), mixtures.covariances.mean(axis=0)
        )
        self.mixtures = self.whitening.whitened(mixtures)

    def __call__(self, X: FloatArray, chosen: IntArray | None = None) -> FloatArray:
        """Return log densities: (frames, dimensions) -> (frames, all or `chosen` mixtures)."""
        scores = log_densities(self.mixtures, self.whitening.frames(X), chosen)
        scores += self.whitening.log_jacobian
        return scores


def log_densities(mixtures: Mixtures, X: FloatArray, chosen: IntArray | None = None) -> FloatArray:
    """Return the log densities of whitened float32 frames: -> (frames, mixtures)."""
    coefficients, sizes = mixtures.coefficients, mixtures.sizes
    if chosen is not None:
        coefficients, sizes = coefficients[mixtures.components(chosen)], sizes[chosen]
    densities = np.empty((len(X), len(sizes)), dtype=np.float32)
    for block in blocks(len(X)):
        scores: FloatArray = coefficients @ quadratic_terms(X[block], mixtures.full)
        if len(scores) > len(sizes):
            peaks, sums = np.zeros((2, len(sizes), scores.shape[1]), dtype=np.float32)
            _subtract_peaks(scores, sizes, peaks)
            _add_rows(np.exp(scores, out=scores), sizes, sums)
            scores = peaks + np.log(sums)
        densities[block] = scores.T
    return densities


def responsibilities(mixture: Mixtures, X: FloatArray) -> FloatArray:
    """Return the posterior of one mixture's components: (components, frames)."""
    scores = mixture.coefficients @ quadratic_terms(X, mixture.full)
    _subtract_peaks(scores, mixture.sizes, np.empty_like(scores[:1]))
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def blocks(frames: int) -> Iterator[slice]:
    """Yield runs of frames that are few enough to be scored at once."""
    return batches(frames, _BLOCK_FRAMES)


def quadratic_terms(X: FloatArray, full: bool) -> FloatArray:
    """Return 1, each x_i, then each x_i x_j for j <= i: (terms, frames).

    Unless `full`, the only products are the squares.
    """
    frames, dimensions = X.shape
    products = dimensions * (dimensions + 1) // 2 if full else dimensions
    terms = np.empty((1 + dimensions + products, frames), dtype=X.dtype)
    _fill_terms(X, full, terms)
    return terms


@kernel()
def _fill_terms(X: FloatArray, full: bool, terms: FloatArray) -> None:
    frames, dimensions = X.shape
    for t in range(frames):
        terms[0, t] = 1
        for i in range(dimensions):
            terms[1 + i, t] = X[t, i]
    row = 1 + dimensions
    for i in range(dimensions):
        for j in range(0 if full else i, i + 1):
            first, second, product = terms[1 + i], terms[1 + j], terms[row]
            for t in range(frames):
                product[t] = first[t] * second[t]
            row += 1


@kernel(fastmath=True)
def _subtract_peaks(scores: FloatArray, sizes: IntArray, peaks: FloatArray) -> None:
    """Subtract from each mixture's rows their maximum, and write the maxima to `peaks`."""
    frames, first = scores.shape[1], 0
    for mixture, size in enumerate(sizes):
        peak = peaks[mixture]
        for t in range(frames):
            peak[t] = scores[first, t]
        for row in range(first + 1, first + size):
            for t in range(frames):
                peak[t] = max(peak[t], scores[row, t])
        for row in range(first, first + size):
            for t in range(frames):
                scores[row, t] = max(scores[row, t] - peak[t], np.float32(_NEGLIGIBLE))
        first += size


@kernel()
def _add_rows(values: FloatArray, sizes: IntArray, sums: FloatArray) -> None:
    """Add each mixture's rows to its row of `sums`. `np.add.reduceat` is slow along this axis."""
    frames, first = values.shape[1], 0
    for mixture, size in enumerate(sizes):
        for row in range(first, first + size):
            for t in range(frames):
                sums[mixture, t] += values[row, t]
        first += size
