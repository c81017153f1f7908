"""The adapter that lets a classifier of fixed vectors label tokens of any length."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Interval

from phonekit import Adapter, Array, FloatArray, IntArray, token_lengths
from phonekit_classifiers.validation import check_columns, remember_columns


def zero_pad(X: FloatArray, lengths: IntArray, *, frames: int) -> FloatArray:
    """Return each token's first `frames` rows, then zeros: -> (tokens, frames, dimensions)."""
    firsts, steps = np.cumsum(lengths) - lengths, np.arange(frames)
    inside = steps < lengths[:, None]
    padded = np.zeros((len(lengths), frames, X.shape[1]), dtype=X.dtype)
    padded[inside] = X[(firsts[:, None] + steps)[inside]]
    return padded


def stretch(X: FloatArray, lengths: IntArray, *, frames: int) -> FloatArray:
    """Return each token at `frames` evenly spaced rows: -> (tokens, frames, dimensions)."""
    firsts = np.cumsum(lengths) - lengths
    offsets = (np.arange(frames) + 0.5) * lengths[:, None] / frames
    return np.asarray(X[firsts[:, None] + offsets.astype(np.intp)])


def part_means(X: FloatArray, lengths: IntArray, *, parts: int) -> FloatArray:
    """Return the means of each token's equal parts: -> (tokens, parts, dimensions).

    A row on the edge between two parts counts in both, so no part is empty.
    """
    firsts, part = (np.cumsum(lengths) - lengths)[:, None], np.arange(parts)
    starts = firsts + part * lengths[:, None] // parts
    stops = firsts - (-(part + 1) * lengths[:, None] // parts)
    # reduceat sums between consecutive indices, so every other sum is a part's.
    edges = np.stack([starts, stops], axis=-1).ravel()
    sums = np.add.reduceat(np.vstack([X, X[:1]]), edges)[::2].reshape(len(lengths), parts, -1)
    return np.asarray(sums / (stops - starts)[..., None], dtype=X.dtype)


class Pool(Adapter):
    """Lets a classifier of fixed vectors label tokens: one vector for each, or its frames' vote."""

    method: Annotated[
        Literal["thirds", "mean", "zero-pad", "linear", "vote"],
        "The means of a token's thirds; its mean; its frames padded or stretched to one length; "
        "or the mean of its frames' log scores.",
    ] = "thirds"
    frames: Annotated[int, Interval(ge=1, le=1000), "That length, for zero-pad and linear."] = 20
    duration: Annotated[bool, "Append the log of the token's length to its vector."] = False
    duration_weight: Annotated[
        float,
        Interval(gt=0, le=1000),
        "A factor on that log, for a classifier that does not scale.",
    ] = 1.0

    def fit(self, X: FloatArray, y: Array, lengths: IntArray | None = None) -> Self:
        remember_columns(self, X)
        X = np.asarray(X)
        lengths = token_lengths(X, lengths)
        with self.classifier.blamed():
            if self.method == "vote":
                self.classifier.fit(X, np.repeat(y, lengths))
            else:
                self.classifier.fit(self.vectors(X, lengths), y)
        self.classes_ = self.classifier.classes_
        return self

    def log_scores(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        return np.asarray(self.through("log_scores", X, token_lengths(X, lengths)))

    def predict_proba(self, X: FloatArray, lengths: IntArray | None = None) -> FloatArray:
        if self.method == "vote":  # the frames' mean probability could disagree with `predict`
            return super().predict_proba(X, lengths)
        return np.asarray(self.through("predict_proba", X, token_lengths(X, lengths)))

    def through(self, method: str, X: FloatArray, lengths: IntArray) -> Any:
        check_columns(self, X)
        X, call = np.asarray(X), getattr(self.classifier, method)
        with self.classifier.blamed():
            if self.method == "vote":
                return part_means(np.asarray(call(X), dtype=float), lengths, parts=1)[:, 0]
            return call(self.vectors(X, lengths))

    def vectors(self, X: FloatArray, lengths: IntArray) -> FloatArray:
        """Return one vector for each token: (frames, dimensions) -> (tokens, features)."""
        X = np.asarray(X, dtype=np.result_type(np.asarray(X), np.float32))
        if self.method == "zero-pad":
            pooled = zero_pad(X, lengths, frames=self.frames)
        elif self.method == "linear":
            pooled = stretch(X, lengths, frames=self.frames)
        else:
            pooled = part_means(X, lengths, parts=3 if self.method == "thirds" else 1)
        pooled = pooled.reshape(len(lengths), -1)
        if self.duration:
            return np.column_stack(
                [pooled, (self.duration_weight * np.log(lengths)).astype(X.dtype)]
            )
        return pooled
