"""The state scores of a trained network, which the first pass of `aligner` goes by."""

from collections.abc import Sequence
from functools import cache
from math import log

import numpy as np

from phonekit import FloatArray, FrameStream, Recording
from phonekit_segmenters.alignment.scores import Spooled, StateScores, boundary_gains
from phonekit_segmenters.alignment.segment import ANY_SPEECH
from phonekit_segmenters.boundaries.filters import moving_max
from phonekit_segmenters.network.acoustic_model import AcousticModel, Posteriors, Scorer
from phonekit_segmenters.network.phone_set import PARTS, VOWELS
from phonekit_segmenters.phonetics import PAUSE, RELEASE_ONLY, Alphabet, Unit, to_ipa

# Chosen on TIMIT's dr1 to dr3, VoxAngeles's a to e and Griko's utterances below 100.
_PRIOR_WEIGHT = 0.5
_TYPICAL_PRIOR = 0.004  # of a state
_GARBAGE = 2.5  # how far unknown speech scores below the best state
_OTHER_VOWEL = 3.4  # and how far a vowel does below all vowels together, at most
_CURVE_WEIGHT = 0.5
_HELD_REACH, _HELD_CURVE = 40, 0.08  # a phone is held if so many frames around show no boundary
_HELD = 1.0  # how far any sonorant then scores below the best state, at most
_SONORANT = {"vocalic", "sonorant"}
_VOWEL_STATES = slice(1, 1 + PARTS * len(VOWELS))  # they come first, after non-speech


class NetworkScores(StateScores):
    """Scores from one run of an acoustic model over a recording and its `spectrogram`."""

    most_states = 3

    def __init__(
        self, model: AcousticModel, audio: Recording, power: FrameStream, alphabet: Alphabet
    ) -> None:
        with model.blamed():
            self._posteriors = Spooled.of(model.posteriors(audio, power))
        self.grid = self._posteriors.grid
        summaries = (_summaries(self._rows(*span)) for span in self.blocks())
        curve, self._clarity, self._any_vowel = np.concatenate(list(summaries), axis=1)
        unsettled = moving_max(curve, reach=_HELD_REACH)
        self._held = moving_max(unsettled < _HELD_CURVE, reach=_HELD_REACH)
        self._closures = alphabet == "timit"

        @cache
        def scorer(units: tuple[Unit, ...]) -> Scorer:
            return model.scorer([_ipa(unit, alphabet) for unit in units])

        self._scorer = scorer

    def known(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        states = self._rows(start, stop).states
        scores = self._scorer(tuple(units))(states, prior_weight=_PRIOR_WEIGHT)
        # The network is unsure which vowel or nasal it hears once that has gone on for long.
        held = np.flatnonzero(self._held[start:stop])
        if len(held):
            sonorants = np.flatnonzero([bool(unit.traits & _SONORANT) for unit in units])
            middles, least = (held[:, None], sonorants, 1), self.best_speech(start, stop) - _HELD
            scores[middles] = np.maximum(scores[middles], least[held, None])
        return scores

    def read(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        scores = super().read(start, stop, units)
        # An accent or a spelling may have any vowel for another, and every frame repeats the loss.
        heard = _as_score(self._any_vowel[start:stop])
        losses = [_OTHER_VOWEL if unit.manner == "vowel" else np.inf for unit in units]
        least = heard[:, None] - np.array(losses, np.float32).repeat(PARTS)
        return np.asarray(np.maximum(scores, least.reshape(scores.shape), out=scores))

    def best_speech(self, start: int, stop: int) -> FloatArray:
        return _as_score(self.clarity(start, stop))

    def clarity(self, start: int, stop: int) -> FloatArray:
        return np.asarray(self._clarity[start:stop])

    def any_speech(self, start: int, stop: int, scores: FloatArray) -> FloatArray:
        return self.best_speech(start, stop) - _GARBAGE

    def curve(self, times: FloatArray) -> FloatArray:
        first, last = self.grid.nearest(times[[0, -1]])
        start, stop = max(first - 1, 0), min(last + 2, self.grid.count)
        rows, hop = self._rows(start, stop), self.grid.hop
        values = rows.curve if self._closures else rows.whole_curve
        origin = self.grid.origin + (start - 0.25) * hop
        return np.interp(times, origin + hop / 2 * np.arange(len(values)), values)

    def gains(self, start: int, stop: int) -> FloatArray:
        edges = self.grid.part(start, stop).times - self.grid.hop / 2
        return boundary_gains(self.curve(edges), _CURVE_WEIGHT)

    def _rows(self, start: int, stop: int) -> Posteriors:
        return Posteriors(self._posteriors.read(start, stop))


def _summaries(rows: Posteriors) -> FloatArray:
    """Return the posteriors of a boundary, the likeliest state and any vowel: (3, frames)."""
    curve, states = rows.whole_curve, rows.states
    vowels = np.einsum("ts->t", states[:, _VOWEL_STATES])
    return np.array([np.maximum(curve[::2], curve[1::2]), states[:, 1:].max(axis=1), vowels])


def _as_score(posteriors: FloatArray) -> FloatArray:
    return np.asarray(np.log(posteriors + 1e-5) - _PRIOR_WEIGHT * log(_TYPICAL_PRIOR))


def _ipa(unit: Unit, alphabet: Alphabet) -> str:
    if unit.manner == PAUSE:
        return ""
    if unit.label == ANY_SPEECH.label:  # unknown speech, and not three letters
        return "?"
    return to_ipa(unit.label, alphabet) + (RELEASE_ONLY if "release" in unit.manner else "")
