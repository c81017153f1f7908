"""Expectation-maximisation for one state's mixture, on whitened frames."""

from dataclasses import dataclass

import numpy as np

from phonekit import FloatArray
from phonekit_classifiers.hmm.gaussians import Mixtures, blocks, quadratic_terms, responsibilities

VARIANCE_FLOOR = 1e-3  # of the pooled variance; digital silence would otherwise have none
_STARVED = 0.1  # of `frames_per_component`: a component with less has collapsed onto outliers
_SEEDING_FRAMES = 100  # for each component
_TRIALS = 32  # candidates for each centre; with the usual five, two often share a cluster


@dataclass(frozen=True)
class MixtureEstimator:
    """Fits one state's Gaussian mixture, with as many components as its frames allow."""

    most: int
    full: bool
    frames_per_component: int
    shrinkage: float
    """The weight of a covariance's prior, in frames."""
    seed: int

    def size(self, frames: int) -> int:
        """Return the number of components for a state with so many frames."""
        return min(max(frames // self.frames_per_component, 1), self.most)

    def pooled(self, dimensions: int) -> FloatArray:
        """Return the covariance pooled over all states: the identity, once whitened."""
        return np.eye(dimensions) if self.full else np.ones(dimensions)

    def initial(self, X: FloatArray, unwhitened: FloatArray) -> Mixtures:
        """Return a first mixture, with components around k-means++ centres.

        Distances are those of the unwhitened frames, as whitening draws clusters together.
        """
        size = self.size(len(X))
        if size == 1:
            return self._single(X)
        from sklearn.cluster import kmeans_plusplus

        points = unwhitened - unwhitened.mean(axis=0)
        sample = points[:: max(len(X) // (size * _SEEDING_FRAMES), 1)]
        centres, _ = kmeans_plusplus(sample, size, random_state=self.seed, n_local_trials=_TRIALS)
        nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        shares = np.equal.outer(np.arange(size), nearest)
        parts = (self._moments(shares[:, b], X[b]) for b in blocks(len(X)))
        return self._maximised(np.asarray(sum(parts)), X)

    def step(self, mixture: Mixtures, X: FloatArray) -> Mixtures:
        """Return the mixture after one EM iteration. With no frames it is unchanged."""
        if not len(X):
            return mixture
        if self.size(len(X)) == 1:
            return self._single(X)
        parts = (self._moments(responsibilities(mixture, X[b]), X[b]) for b in blocks(len(X)))
        return self._maximised(np.asarray(sum(parts)), X)

    def _moments(self, shares: FloatArray, X: FloatArray) -> FloatArray:
        """Return each component's weighted sums of 1, x and x xᵀ, in float64."""
        return np.asarray(shares.astype(float) @ quadratic_terms(X.astype(float), self.full).T)

    def _single(self, X: FloatArray) -> Mixtures:
        mean, spread = mean_and_scatter(X, full=self.full)
        return self._shrunk(np.array([float(len(X))]), mean[None], spread[None])

    def _maximised(self, moments: FloatArray, X: FloatArray) -> Mixtures:
        """The M-step: return the mixture that these `_moments` of `X` give.

        Components with too few frames are dropped, and the heaviest are split to replace them.
        """
        size, dimensions = self.size(len(X)), X.shape[1]
        moments = moments[np.argsort(-moments[:, 0], kind="stable")[:size]]
        least = min(_STARVED * self.frames_per_component, moments[0, 0])
        moments = moments[moments[:, 0] >= least]
        counts, sums, products = moments[:, 0], *np.split(moments[:, 1:], [dimensions], axis=1)
        means = sums / counts[:, None]
        if self.full:
            i, j = np.tril_indices(dimensions)
            scatters = np.empty((len(counts), dimensions, dimensions))
            scatters[:, i, j] = scatters[:, j, i] = products - sums[:, i] * means[:, j]
        else:
            scatters = products - sums * means
        mixture = self._shrunk(counts, means, scatters)
        while mixture.sizes[0] < size:
            mixture = split_heaviest(mixture)
        return mixture

    def _shrunk(self, counts: FloatArray, means: FloatArray, scatters: FloatArray) -> Mixtures:
        """Return the mixture, with each covariance shrunk toward a prior.

        The prior is the other components' covariance, itself shrunk toward the pooled one.
        """
        pooled = self.pooled(means.shape[1])
        frames, weight = counts.reshape(-1, *[1] * pooled.ndim), self.shrinkage
        others = scatters.sum(axis=0) - scatters
        priors = (others + weight * pooled) / (frames.sum() - frames + weight)
        covariances = (scatters + weight * priors) / (frames + weight) + VARIANCE_FLOOR * pooled
        return Mixtures(np.array([len(counts)]), counts / counts.sum(), means, covariances)


def mean_and_scatter(X: FloatArray, *, full: bool) -> tuple[FloatArray, FloatArray]:
    """Return the rows' mean, and the summed outer products of their deviations.

    Unless `full`, only the diagonal of that sum is returned.
    """
    mean = X.mean(axis=0, dtype=float)
    deviations = X - mean
    if full:
        return mean, deviations.T @ deviations
    return mean, np.einsum("ti,ti->i", deviations, deviations)


def split_heaviest(mixture: Mixtures) -> Mixtures:
    """Return the mixture with its heaviest component split in two.

    The halves move apart along its widest axis, by half a deviation each.
    """
    heaviest = int(mixture.weights.argmax())
    covariance = mixture.covariances[heaviest]
    if mixture.full:
        variances, axes = np.linalg.eigh(covariance)
        shift = np.sqrt(variances[-1]) * axes[:, -1] / 2
    else:
        shift = np.sqrt(covariance.max()) * np.eye(len(covariance))[covariance.argmax()] / 2
    rows = np.append(np.arange(len(mixture.weights)), heaviest)
    weights, means = mixture.weights[rows], mixture.means[rows]
    weights[[heaviest, -1]] /= 2
    means[[heaviest, -1]] += [shift, -shift]
    return Mixtures(mixture.sizes + 1, weights, means, mixture.covariances[rows])
