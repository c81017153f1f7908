"""The eye model: a character belongs to a phone if it lies inside the phone's envelope."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge, Gt, MinLen

from phonekit import Array, BoolArray, Classifier, FloatArray, PhonekitError
from phonekit_classifiers.eye.envelopes import (
    envelopes,
    log_densities,
    mask_scores,
    masks_up_to,
    offsets,
    row_batches,
)
from phonekit_classifiers.probabilities import softmax
from phonekit_classifiers.temperature import ENOUGH_ROWS, best_temperature
from phonekit_classifiers.validation import rows_to_score, training_rows


class Eye(Classifier):
    """An envelope of mean ± deviation for each class, read in the bands that a mask leaves on.

    A vector may lie in several envelopes or in none. Where one class must be named, it is the
    likeliest by naive Bayes, with each envelope taken for a Gaussian.
    """

    width: Annotated[float, Gt(0), "How many deviations an envelope reaches to each side."] = 1.0
    bands: Annotated[
        Annotated[tuple[Annotated[int, Ge(1)], ...], MinLen(1)] | None,
        "The bands to use, counted from 1. By default the best mask is found on the training data.",
    ] = None
    max_off: Annotated[int, Ge(0), "How many bands that search may switch off."] = 0
    criterion: Annotated[
        Literal["acceptance", "margin", "accuracy"],
        "What it maximises. The margin is acceptance less false acceptance.",
    ] = "acceptance"

    temperature_ = 1.0  # for models that were saved without one

    def fit(self, X: FloatArray, y: Array) -> Self:
        X, self.classes_, owners = training_rows(self, X, y)
        X = X.astype(float, copy=False)
        self.means_, self.deviations_ = envelopes(X, owners)
        self.log_priors_ = np.log(np.bincount(owners) / len(owners))
        self.masks_ = self._masks(X.shape[1])
        self.mask_scores_ = mask_scores(
            X, owners, self.means_, self.deviations_, self.masks_, width=self.width
        )
        acceptance, false_acceptance, accuracy = self.mask_scores_.T
        merits = {
            "acceptance": acceptance,
            "margin": acceptance - false_acceptance,
            "accuracy": accuracy,
        }
        self.mask_ = self.masks_[merits[self.criterion].argmax()]
        # So few parameters hardly overfit, so the training rows can serve.
        some = slice(None, None, 1 + len(X) // ENOUGH_ROWS)
        self.temperature_ = best_temperature(self._log_posteriors(X[some]), owners[some])
        return self

    def accepts(self, X: FloatArray) -> BoolArray:
        """Return whether each row lies inside each class's envelope: (rows, classes)."""
        parts = self._offsets(rows_to_score(self, X))
        return np.concatenate([(part <= self.width).all(axis=0) for part in parts])

    def log_scores(self, X: FloatArray) -> FloatArray:
        return self._log_posteriors(rows_to_score(self, X))

    def predict_proba(self, X: FloatArray) -> FloatArray:
        """Return (rows, classes) probabilities, tempered since naive Bayes is far too sure."""
        return softmax(self.log_scores(X) / self.temperature_)

    def _log_posteriors(self, X: FloatArray) -> FloatArray:
        scores = [
            log_densities(part, self.deviations_[:, self.mask_]).sum(axis=0) + self.log_priors_
            for part in self._offsets(X)
        ]
        return np.concatenate(scores)

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {"bands": (np.flatnonzero(self.mask_) + 1).tolist()}
        tried = (~self.masks_).sum(axis=1).max()
        if self.bands is None and tried < min(self.max_off, len(self.mask_) - 1):
            summary["notes"] = [
                f"{len(self.mask_)} bands have too many masks, so the eye model tried only those "
                f"with at most {tried} off."
            ]
        return summary

    def _masks(self, count: int) -> BoolArray:
        if self.bands is None:
            return masks_up_to(count, off=self.max_off)
        if max(self.bands) > count:
            raise PhonekitError(
                f"The eye model is to use band {max(self.bands)}, but the features have {count}. "
                "Change its 'bands'."
            )
        return np.isin(np.arange(1, count + 1), self.bands)[None]

    def _offsets(self, X: FloatArray) -> Iterator[FloatArray]:
        X = X[:, self.mask_]
        means, deviations = self.means_[:, self.mask_], self.deviations_[:, self.mask_]
        for batch in row_batches(len(X), values_per_row=means.size):
            yield offsets(X[batch], means, deviations)
