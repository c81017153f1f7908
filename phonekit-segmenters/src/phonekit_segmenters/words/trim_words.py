"""Endpointing: isolated words without the quiet before and after them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import Audio, CorpusStep, Utterance
from phonekit_segmenters.words.join_words import is_isolated

_WINDOW_SECONDS = 0.02


def endpoints(audio: Audio, *, below_db: float) -> tuple[float, float]:
    """Return the first and last time at which the power is within `below_db` of its peak."""
    size = min(max(round(_WINDOW_SECONDS * audio.rate), 1), audio.length)
    energy = np.square(audio.samples - audio.samples.mean(), dtype=float)
    power = np.convolve(energy, np.ones(size), "same")
    loud = np.flatnonzero(power >= power.max() * 10 ** (-below_db / 10))
    return loud[0] / audio.rate, (loud[-1] + 1) / audio.rate


class TrimWords(CorpusStep):
    """Cuts the quiet ends off each isolated word. Other utterances stay as they are."""

    below_db: Annotated[
        float, Interval(ge=3, le=100), "What is this far below the word's peak is quiet."
    ] = 20.0

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        return [self._trimmed(each) if is_isolated(each) else each for each in utterances]

    def _trimmed(self, word: Utterance) -> Utterance:
        edges = endpoints(word.audio.loaded(), below_db=self.below_db)
        return replace(word.excerpt(*edges), id=word.id)
