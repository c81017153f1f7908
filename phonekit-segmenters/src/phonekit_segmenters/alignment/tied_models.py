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
from phonekit_segmenters.phonetics import FAMILIES, PAUSE, Sound, coded, family_of

_FAMILY_FRAMES = 500.0  # the weight that draws a family's covariance toward the pooled one
_POOLED_FRAMES = 200.0  # and the pooled one toward the features' variances
_DURATION_TOKENS = 5.0  # and a phone's duration toward that of its manner
_LEAST_VARIANCE = 1e-6


def similarity(some: Sequence[Sound], others: Sequence[Sound]) -> FloatArray:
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
        (sounds, codes), X, lengths = coded(tokens.sounds), tokens.rows, tokens.lengths
        self.sounds_: list[Any] = [[s.label, s.manner, sorted(s.traits), s.long] for s in sounds]
        states = np.repeat(codes, lengths) * PARTS + parts_of_rows(lengths, PARTS)

        self.centre_ = X.mean(axis=0, dtype=float)
        counts = np.bincount(states, minlength=len(sounds) * PARTS)
        sums = np.column_stack([np.bincount(states, column, len(counts)) for column in X.T])
        kernel = similarity(sounds, sounds)
        self.effects_ = np.linalg.solve(
            counts[:, None] * kernel + self.shrinkage * np.eye(len(counts)),
            sums - counts[:, None] * self.centre_,
        )
        means = (self.centre_ + kernel @ self.effects_).astype(X.dtype)
        families = np.array([family_of(sound) for sound in sounds])[states // PARTS]
        self.covariances_ = _shrunk_covariances(X - means[states], families, X.var(axis=0))

        self.tokens_ = heard = np.bincount(codes, minlength=len(sounds))
        seconds, expected = (
            np.bincount(codes, lengths * tokens.hop, len(sounds)),
            expected_seconds(sounds),
        )
        spoken = np.array([sound.manner != PAUSE for sound in sounds])
        self.pace_ = float(seconds[spoken].sum() / (heard * expected)[spoken].sum())
        prior = _DURATION_TOKENS * expected * self.pace_
        self.seconds_ = (seconds + prior) / (heard + _DURATION_TOKENS)

    @cached_property
    def codes(self) -> dict[Sound, int]:
        """The place of each trained sound."""
        sounds = (Sound(a, b, frozenset(traits), long) for a, b, traits, long in self.sounds_)
        return {sound: code for code, sound in enumerate(sounds)}

    def seconds(self, sounds: Sequence[Sound]) -> FloatArray:
        """Return how long each sound lasts on average."""
        codes = self.codes
        unheard = expected_seconds(sounds) * self.pace_
        pairs = zip(sounds, unheard, strict=True)
        return np.array([self.seconds_[codes[s]] if s in codes else guess for s, guess in pairs])

    def scores(self, X: FloatArray, sounds: Sequence[Sound]) -> FloatArray:
        """Return log densities: (frames, dimensions) -> (frames, sounds, parts)."""
        centred = (X - self.centre_).astype(np.float32)
        # A log density is linear in the frame and in its squared length under each covariance.
        whitened = (centred @ self._whitenings).swapaxes(0, 1)
        squares = np.einsum("tfd,tfd->tf", whitened, whitened)
        terms = np.column_stack([centred, squares, np.ones(len(X), np.float32)])
        weights = np.concatenate([self._weights(sound) for sound in sounds])
        return np.asarray((terms @ weights.T).reshape(len(X), -1, PARTS))

    @cached_property
    def _whitenings(self) -> FloatArray:
        """For each family, the triangular matrix that gives rows unit covariance."""
        return np.linalg.inv(np.linalg.cholesky(self.covariances_)).swapaxes(1, 2).astype("f")

    @cached_property
    def _weights(self) -> Callable[[Sound], FloatArray]:
        """Gives a sound's weights on the terms of `scores`: (parts, terms)."""
        trained, effects, whitenings = list(self.codes), self.effects_, self._whitenings

        @cache
        def weights(sound: Sound) -> FloatArray:
            family = family_of(sound)
            whitening = whitenings[family]
            means = similarity([sound], trained) @ effects @ whitening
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
