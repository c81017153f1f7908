"""The word lattice: the best path through any segmenter's candidates, as labelled words."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Ge

from phonekit.data.audio import Recording
from phonekit.data.tier import Tier
from phonekit_segmenters.word_search import WordSearch


def without_short_pauses(words: Tier, *, shortest: float) -> Tier:
    """Each shorter pause goes to the word before it or, at the start, to the one after."""
    kept = np.flatnonzero(~words.silent | (words.ends - words.starts >= shortest))
    if not len(kept):
        return words
    labels = [words.labels[index] for index in kept]
    tier = Tier.from_boundaries(words.starts[kept[1:]], words.end, labels=labels, name=words.name)
    return replace(tier, scores=np.asarray(words.scores)[kept])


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
