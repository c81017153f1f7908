"""The word lattice: the best path through any segmenter's candidates, as labelled words."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from phonekit import Recording, Tier
from phonekit_segmenters.words.word_gaps import without_short_pauses
from phonekit_segmenters.words.word_search import WordSearch


class Lattice(WordSearch):
    """Labelled words, however many there are: the best path through any segmenter's candidates."""

    linger_ms: Annotated[
        float,
        Ge(0),
        "Where the training labels have no pauses, a shorter one counts to the word before it.",
    ] = 0.0

    def segment(self, audio: Recording) -> Tier:
        words = self.words(audio, self.candidates(audio).boundaries)
        if np.isin(self.pipeline.classes, self.silence_).any():
            return words
        return without_short_pauses(words, shortest=self.linger_ms / 1000)
