"""Offsets and scales learned from the training frames."""

import numpy as np

from phonekit import Array, FloatArray
from phonekit_features.transforms.learned import Learned
from phonekit_features.transforms.moments import divisor, mean_and_deviation, row_blocks


class Scaling(Learned):
    """`(x - offset) / spread` in each dimension. Define `offset_and_spread`."""

    def offset_and_spread(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        raise NotImplementedError

    def fit(self, values: FloatArray, labels: Array) -> None:
        offset, spread = self.offset_and_spread(values)
        self.offset_, self.scale_ = offset.astype(np.float32), divisor(spread)

    def mapped(self, centred: FloatArray) -> FloatArray:
        return centred / self.scale_


class Standardise(Scaling):
    """Give each dimension mean 0 and variance 1 on the training frames."""

    def offset_and_spread(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        return mean_and_deviation(values[rows] for rows in row_blocks(len(values)))


class UnityVariance(Standardise):
    """Scale all dimensions by one factor, which brings the largest training variance to 1."""

    def offset_and_spread(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        mean, deviation = super().offset_and_spread(values)
        return np.zeros_like(mean), np.full_like(deviation, deviation.max())


class MinMax(Scaling):
    """Map each dimension's range on the training frames onto 0 to 1."""

    def offset_and_spread(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        low = values.min(axis=0)
        return low, values.max(axis=0) - low
