"""The state scores of `hmm-aligner`: Gaussian models, band levels and a boundary curve.

Frames 5 ms apart are far from independent, so their log likelihoods get small weights.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from phonekit import Chain, CurveSegmenter, FloatArray, Frames, Recording, TokenClassifier
from phonekit_segmenters.alignment.band_levels import band_levels, band_powers
from phonekit_segmenters.alignment.expectations import level_scores
from phonekit_segmenters.alignment.scores import StateScores, boundary_gains, state_scores
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.boundaries.spectrogram import spectrogram
from phonekit_segmenters.phonetics import PAUSE, Unit

# The weights were chosen on TIMIT's dr1 to dr3 and VoxAngeles's a to e.
_WEIGHTED_HOP = 0.005
_LEVEL_WEIGHT_ALONE = 0.15
_LEVEL_WEIGHT = 0.03
_HALF_TRUST_TOKENS = 20  # with so many, the classifier counts as much as the tied models


@dataclass(frozen=True, eq=False)
class Features:
    """All that `hmm-aligner` measures in a recording, on one grid."""

    frames: Frames
    levels: FloatArray
    steady: bool
    curve: FloatArray
    """From 0 to 1: the evidence for a boundary just before each frame."""


def features_of(audio: Recording, chain: Chain, boundaries: CurveSegmenter | None) -> Features:
    """Measure a recording."""
    frames = chain.stream(audio).loaded()
    curve = np.ones(frames.grid.count)
    if boundaries is not None:
        with boundaries.blamed():
            found = boundaries.curve(audio)
        curve = np.interp(frames.times - frames.grid.hop / 2, found.times, found.values[:, 0])
    spectra = spectrogram.stream(audio)
    levels, steady = band_levels(np.concatenate([band_powers(x.values) for x in spectra.blocks()]))
    return Features(frames, levels[spectra.grid.nearest(frames.times)], steady, curve)


@dataclass(eq=False)
class LevelScores(StateScores):
    """Scores from what the phones' manners say of their loudness, before anything is learned."""

    features: Features
    boundary_weight: float

    def __post_init__(self) -> None:
        self.grid = self.features.frames.grid

    def known(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        weight = _LEVEL_WEIGHT_ALONE * self.grid.hop / _WEIGHTED_HOP
        return weight * level_scores(self.features.levels[start:stop], units)

    def gains(self, start: int, stop: int) -> FloatArray:
        return boundary_gains(self.features.curve[start:stop], self.boundary_weight)


@dataclass(eq=False)
class HmmScores(LevelScores):
    """Scores of the tied models and, for the phones that it has heard often, of a classifier.

    The classifier's classes are the tied models' codes. `aliases` are other spellings of them.
    """

    contrast = 10.0  # chosen so that another sentence's transcript is flagged on TIMIT's dr1 to dr3
    tied: TiedModels
    weight: float
    classifier: TokenClassifier | None = None
    aliases: Mapping[Unit, Unit] = field(default_factory=dict)

    def best_speech(self, start: int, stop: int) -> FloatArray:
        phones = [unit for unit in self.tied.codes if unit.manner != PAUSE]
        return np.asarray(self.known(start, stop, phones).max(axis=(1, 2)))

    def seconds(self, units: Sequence[Unit]) -> FloatArray:
        return self.tied.seconds([self.aliases.get(unit, unit) for unit in units])

    def known(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        units = [self.aliases.get(unit, unit) for unit in units]
        learned = self._learned(self.features.frames.values[start:stop], units)
        expected = level_scores(self.features.levels[start:stop], units)
        return self.grid.hop / _WEIGHTED_HOP * (self.weight * learned + _LEVEL_WEIGHT * expected)

    def _learned(self, X: FloatArray, units: Sequence[Unit]) -> FloatArray:
        scores = self.tied.scores(X, units)
        known = [index for index, unit in enumerate(units) if unit in self.tied.codes]
        if known and self.classifier is not None:
            codes = [self.tied.codes[units[index]] for index in known]
            own, tokens = state_scores(self.classifier, X)[:, codes], self.tied.tokens_[codes, None]
            # A classifier's scores may have any offset, so only their differences are mixed in.
            change = _below_best(own) - _below_best(scores[:, known])
            scores[:, known] += tokens / (tokens + _HALF_TRUST_TOKENS) * change
        return scores


def _below_best(scores: FloatArray) -> FloatArray:
    return np.asarray(scores - scores.max(axis=(1, 2), keepdims=True))
