"""The state scores of `aligner`: a network's alone, and with Gaussian models of the recordings."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from phonekit import FloatArray, FrameStream, Recording
from phonekit_segmenters.alignment.scores import Spooled, StateScores, boundary_gains
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.network.acoustic_model import AcousticModel, Posteriors, Scorer
from phonekit_segmenters.phonetics import PAUSE, RELEASE_ONLY, Alphabet, Sound, to_ipa

# Chosen on TIMIT's dr1 to dr3, VoxAngeles's a to e and Griko's utterances below 100.
_PRIOR_WEIGHT = 0.5
_TYPICAL_PRIOR = 0.004  # of a state
_GARBAGE = 2.5  # how far unknown speech scores below the best state
_CURVE_WEIGHT_ROUGH = 0.5
_CURVE_WEIGHT = 1.5
_NETWORK_WEIGHT = 0.07  # of 5 ms
_GAUSSIAN_WEIGHT = 0.06
_HALF_TRUST_TOKENS = 30  # Gaussian models that learned from so many phones get half their weight


class NetworkScores(StateScores):
    """Scores from one run of an acoustic model over a recording."""

    most_states = 3

    def __init__(self, model: AcousticModel, audio: Recording, alphabet: Alphabet) -> None:
        with model.blamed():
            self._posteriors = Spooled(model.posteriors(audio))
        self.grid = self._posteriors.grid
        self._closures = alphabet == "timit"

        @cache
        def scorer(sounds: tuple[Sound, ...]) -> Scorer:
            return model.scorer([_ipa(sound, alphabet) for sound in sounds])

        self._scorer = scorer

    def known(self, start: int, stop: int, sounds: Sequence[Sound]) -> FloatArray:
        states = self._rows(start, stop).states
        return self._scorer(tuple(sounds))(states, prior_weight=_PRIOR_WEIGHT)

    def best_speech(self, start: int, stop: int) -> FloatArray:
        best = self.clarity(start, stop)
        return np.asarray(np.log(best + 1e-5) - _PRIOR_WEIGHT * float(np.log(_TYPICAL_PRIOR)))

    def clarity(self, start: int, stop: int) -> FloatArray:
        return np.asarray(self._rows(start, stop).states[:, 1:].max(axis=1))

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
        return boundary_gains(self.curve(edges), _CURVE_WEIGHT_ROUGH)

    def _rows(self, start: int, stop: int) -> Posteriors:
        return Posteriors(self._posteriors.read(start, stop))


class AdaptedScores(StateScores):
    """Another model's scores on the finer grid of some features, plus their Gaussian models'."""

    def __init__(self, rough: StateScores, frames: FrameStream, tied: TiedModels | None) -> None:
        self._rough, self._frames, self._tied, self.grid = rough, frames, tied, frames.grid

    def known(self, start: int, stop: int, sounds: Sequence[Sound]) -> FloatArray:
        coarse, times = self._rough.grid, self.grid.part(start, stop).times
        positions = np.clip((times - coarse.origin) / coarse.hop, 0, coarse.count - 1)
        before = positions.astype(np.intp)
        rows = self._rough.known(before[0], min(before[-1] + 2, coarse.count), sounds)
        scores = rows[before - before[0]]
        after = rows.take(before - before[0] + 1, axis=0, mode="clip")
        scores += (after - scores) * (positions - before).astype(np.float32)[:, None, None]
        scores *= _NETWORK_WEIGHT
        if self._tied is not None:
            tokens = int(self._tied.tokens_.sum())
            weight = _GAUSSIAN_WEIGHT * tokens / (tokens + _HALF_TRUST_TOKENS)
            scores += weight * self._tied.scores(self._frames.read(start, stop), sounds)
        return np.asarray(scores * (self.grid.hop / 0.005))

    def seconds(self, sounds: Sequence[Sound]) -> FloatArray:
        return super().seconds(sounds) if self._tied is None else self._tied.seconds(sounds)

    def gains(self, start: int, stop: int) -> FloatArray:
        edges = self.grid.part(start, stop).times - self.grid.hop / 2
        return boundary_gains(self._rough.curve(edges), _CURVE_WEIGHT)


def _ipa(sound: Sound, alphabet: Alphabet) -> str:
    if sound.manner == PAUSE:
        return ""
    return to_ipa(sound.label, alphabet) + (RELEASE_ONLY if "release" in sound.manner else "")
