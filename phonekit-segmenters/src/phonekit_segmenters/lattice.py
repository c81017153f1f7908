"""The word lattice: the best path through any segmenter's candidates, as labelled words."""

from phonekit.data.audio import Recording
from phonekit.data.tier import Tier
from phonekit_segmenters.word_search import WordSearch


class Lattice(WordSearch):
    """Labelled words, however many there are: the best path through any segmenter's candidates."""

    def segment(self, audio: Recording) -> Tier:
        return self.words(audio, self.candidates(audio).boundaries)
