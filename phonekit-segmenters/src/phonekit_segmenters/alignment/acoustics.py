"""The weighted log scores that paths are compared by: (frames, sounds, parts).

Frames 5 ms apart are far from independent, so their log likelihoods get small weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonekit import FloatArray, StateScorer, TokenClassifier
from phonekit_segmenters.alignment.evidence import Evidence
from phonekit_segmenters.alignment.expectations import PARTS, expected_seconds, level_scores
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.phonetics.traits import Sound

_WEIGHTED_HOP = 0.005
_LEVEL_WEIGHT_ALONE = 0.15
_LEVEL_WEIGHT = 0.03
_HALF_TRUST_TOKENS = 20  # with so many, the classifier counts as much as the tied models


class Untrained:
    """What the phones' manners say, and no more."""

    def seconds(self, sounds: Sequence[Sound]) -> FloatArray:
        return expected_seconds(sounds)

    def scores(self, evidence: Evidence, rows: slice, sounds: Sequence[Sound]) -> FloatArray:
        return (
            _per_hop(evidence) * _LEVEL_WEIGHT_ALONE * level_scores(evidence.levels[rows], sounds)
        )


@dataclass(frozen=True)
class Trained:
    """The tied models and, for the phones that it has heard often, a classifier."""

    tied: TiedModels
    weight: float
    classifier: TokenClassifier | None = None
    """Its classes are the tied models' codes."""

    def seconds(self, sounds: Sequence[Sound]) -> FloatArray:
        return self.tied.seconds(sounds)

    def scores(self, evidence: Evidence, rows: slice, sounds: Sequence[Sound]) -> FloatArray:
        learned = self._learned(evidence.frames.values[rows], sounds)
        expected = level_scores(evidence.levels[rows], sounds)
        return _per_hop(evidence) * (self.weight * learned + _LEVEL_WEIGHT * expected)

    def _learned(self, X: FloatArray, sounds: Sequence[Sound]) -> FloatArray:
        scores = self.tied.scores(X, sounds)
        known = [index for index, sound in enumerate(sounds) if sound in self.tied.codes]
        if known and isinstance(self.classifier, StateScorer):
            codes = [self.tied.codes[sounds[index]] for index in known]
            with self.classifier.blamed():
                own = self.classifier.state_scores(X)[:, codes]
            if not np.isfinite(own).all():
                raise self.classifier.fault("returned state scores with NaN or infinity")
            own = own[:, :, ((np.arange(PARTS) + 0.5) * own.shape[2] / PARTS).astype(np.intp)]
            tokens = self.tied.tokens_[codes, None]
            # A classifier's scores may have any offset, so only their differences are mixed in.
            change = _below_best(own) - _below_best(scores[:, known])
            scores[:, known] += tokens / (tokens + _HALF_TRUST_TOKENS) * change
        return scores


def _below_best(scores: FloatArray) -> FloatArray:
    return np.asarray(scores - scores.max(axis=(1, 2), keepdims=True))


def _per_hop(evidence: Evidence) -> float:
    return evidence.frames.grid.hop / _WEIGHTED_HOP
