"""Phone models that share their parameters by phonetic traits.

A state's mean is a sum of one vector for each trait of its phone, fitted by ridge regression
(here in its dual form, over the trained states). So a frequent phone gets its own mean, and a
rare or unheard one that of phones like it. Covariances are shared by broad families.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Gt

from phonekit import Component, FloatArray, IntArray, parts_of_rows
from phonekit_segmenters.alignment.expectations import PARTS, expected_seconds
from phonekit_segmenters.alignment.phone_tokens import Tokens
from phonekit_segmenters.phonetics import FAMILIES, PAUSE, Unit, coded, family_of

_FAMILY_FRAMES = 500.0  # the weight that draws a family's covariance toward the pooled one
_POOLED_FRAMES = 200.0  # and the pooled one toward the features' variances
_DURATION_TOKENS = 5.0  # and a phone's duration toward that of its manner
_LEAST_VARIANCE = 1e-6


def similarity(some: Sequence[Unit], others: Sequence[Unit]) -> FloatArray:
    """Return how many traits each pair of states shares, doubled for the same part of a phone."""
    shared = np.array([[len(one.traits & other.traits) for other in others] for one in some])
    return np.kron(shared, 1 + np.eye(PARTS))


class TiedModels(Component):
    """Three Gaussian states and a mean duration for any phone, trained on or not."""

    kind: ClassVar[str] = "section"
    shrinkage: Annotated[
        float, Gt(0), "The weight, in frames, that holds each trait's effect near zero."
    ] = 60.0

    def fit(self, tokens: Tokens) -> None:
        """Learn from tokens, each of which is shared evenly among its phone's states."""
        self.clear_cached()
        (units, codes), X, lengths = coded(tokens.units), tokens.rows, tokens.lengths
        # Under the name that model files have for the units.
        self.sounds_: list[Any] = [[s.label, s.manner, sorted(s.traits), s.long] for s in units]
        states = np.repeat(codes, lengths) * PARTS + parts_of_rows(lengths, PARTS)

        self.centre_ = X.mean(axis=0, dtype=float)
        counts = np.bincount(states, minlength=len(units) * PARTS)
        sums = np.column_stack([np.bincount(states, column, len(counts)) for column in X.T])
        kernel = similarity(units, units)
        self.effects_ = np.linalg.solve(
            counts[:, None] * kernel + self.shrinkage * np.eye(len(counts)),
            sums - counts[:, None] * self.centre_,
        )
        means = (self.centre_ + kernel @ self.effects_).astype(X.dtype)
        families = np.array([family_of(unit) for unit in units])[states // PARTS]
        self.covariances_ = _shrunk_covariances(X - means[states], families, X.var(axis=0))

        self.tokens_ = heard = np.bincount(codes, minlength=len(units))
        seconds, expected = (
            np.bincount(codes, lengths * tokens.hop, len(units)),
            expected_seconds(units),
        )
        spoken = np.array([unit.manner != PAUSE for unit in units])
        self.pace_ = float(seconds[spoken].sum() / (heard * expected)[spoken].sum())
        prior = _DURATION_TOKENS * expected * self.pace_
        self.seconds_ = (seconds + prior) / (heard + _DURATION_TOKENS)

    @cached_property
    def codes(self) -> dict[Unit, int]:
        """The place of each trained unit."""
        units = (Unit(a, b, frozenset(traits), long) for a, b, traits, long in self.sounds_)
        return {unit: code for code, unit in enumerate(units)}

    def seconds(self, units: Sequence[Unit]) -> FloatArray:
        """Return how long each unit lasts on average."""
        codes = self.codes
        unheard = expected_seconds(units) * self.pace_
        pairs = zip(units, unheard, strict=True)
        return np.array([self.seconds_[codes[s]] if s in codes else guess for s, guess in pairs])

    def scores(self, X: FloatArray, units: Sequence[Unit]) -> FloatArray:
        """Return log densities: (frames, dimensions) -> (frames, units, parts)."""
        centred = (X - self.centre_).astype(np.float32)
        # A log density is linear in the frame and in its squared length under each covariance.
        whitened = (centred @ self._whitenings).swapaxes(0, 1)
        squares = np.einsum("tfd,tfd->tf", whitened, whitened)
        terms = np.column_stack([centred, squares, np.ones(len(X), np.float32)])
        weights = np.concatenate([self._weights(unit) for unit in units])
        return np.asarray((terms @ weights.T).reshape(len(X), -1, PARTS))

    @cached_property
    def _whitenings(self) -> FloatArray:
        """For each family, the triangular matrix that gives rows unit covariance."""
        return np.linalg.inv(np.linalg.cholesky(self.covariances_)).swapaxes(1, 2).astype("f")

    @cached_property
    def _weights(self) -> Callable[[Unit], FloatArray]:
        """Gives a unit's weights on the terms of `scores`: (parts, terms)."""
        trained, effects, whitenings = list(self.codes), self.effects_, self._whitenings

        @cache
        def weights(unit: Unit) -> FloatArray:
            family = family_of(unit)
            whitening = whitenings[family]
            means = similarity([unit], trained) @ effects @ whitening
            constant = np.log(np.diag(whitening) / math.sqrt(2 * math.pi)).sum()
            squares = np.tile(-0.5 * np.eye(len(whitenings))[family], (PARTS, 1))
            parts = means @ whitening.T, squares, constant - (means**2).sum(axis=1) / 2
            return np.column_stack(parts).astype(np.float32)

        return weights


def _shrunk_covariances(
    residuals: FloatArray, families: IntArray, variances: FloatArray
) -> FloatArray:
    members = [residuals[families == family] for family in range(len(FAMILIES) + 1)]
    scatters = np.array([rows.T @ rows for rows in members], dtype=float)
    prior = _POOLED_FRAMES * np.diag(variances + _LEAST_VARIANCE)
    pooled = (scatters.sum(axis=0) + prior) / (len(residuals) + _POOLED_FRAMES)
    weights = np.array([len(rows) for rows in members]) + _FAMILY_FRAMES
    return np.asarray((scatters + _FAMILY_FRAMES * pooled) / weights[:, None, None])
