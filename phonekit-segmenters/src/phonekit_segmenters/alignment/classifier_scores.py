"""The state scores of any trained classifier of phones, in the network's place."""

from collections.abc import Sequence

import numpy as np

from phonekit import (
    BLOCK_SECONDS,
    BlockStream,
    FloatArray,
    Pipeline,
    Recording,
    StateScorer,
)
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.scores import Spooled, StateScores, state_scores
from phonekit_segmenters.alignment.segment import unit_in
from phonekit_segmenters.phonetics import PAUSE, Notation, Unit, alphabet_of

# The network's mean distance from a frame's best score to its median, for which the penalties
# were chosen. Likelihoods and posteriors alike are scaled to it.
_SPREAD = 8.0
_GARBAGE = 3.0


class ClassifierScores(StateScores):
    """A phone gets the scores of its own class or, without one, of the class most like it.

    A classifier without states scores the parts of a phone alike.
    """

    most_states = PARTS

    def __init__(self, pipeline: Pipeline, audio: Recording, silence: frozenset[str]) -> None:
        labels = pipeline.classes.tolist()
        notation = Notation(alphabet_of(set(labels) - silence), silence)
        self._classes = [unit_in(notation, label) for label in labels]
        self._pause = np.array([unit.manner == PAUSE for unit in self._classes])
        frames = pipeline.features.bounded(audio)

        def block(start: int, stop: int) -> FloatArray:
            chunk = frames.chunk(start, stop)
            if pipeline.items.tokens and isinstance(pipeline.classifier, StateScorer):
                scores = state_scores(pipeline.classifier, chunk.values).reshape(stop - start, -1)
            else:
                half = chunk.grid.hop / 2
                scores = pipeline.log_scores(chunk, chunk.times - half, chunk.times + half)
                scores = scores.repeat(PARTS, axis=1)
            scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -1e6)
            return np.asarray(scores * _SPREAD / max(-np.median(scores, axis=1).mean(), 1e-6))

        self.grid = frames.grid
        self._scores = Spooled.of(BlockStream(self.grid, BLOCK_SECONDS, block))

    def known(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        rows = self._scores.read(start, stop).reshape(stop - start, -1, PARTS)
        shared = np.array([[len(a.traits & b.traits) for b in self._classes] for a in units])
        scores = rows[:, shared.argmax(axis=1)]
        if self._pause.any():
            pauses = [unit.manner == PAUSE for unit in units]
            scores[:, pauses] = rows[:, self._pause].max(axis=(1, 2), keepdims=True)
        return np.asarray(scores)

    def best_speech(self, start: int, stop: int) -> FloatArray:
        return np.asarray(self._scores.read(start, stop)[:, ~self._pause.repeat(PARTS)].max(axis=1))

    def any_speech(self, start: int, stop: int, scores: FloatArray) -> FloatArray:
        return self.best_speech(start, stop) - _GARBAGE
