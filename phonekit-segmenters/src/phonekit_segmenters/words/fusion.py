"""The divergence paper's fusion: a word classifier rejects some of a segmenter's boundaries.

The paper does not say how. This reconstruction is cautious: it finds the likeliest words between
the candidates, and drops only those that lie well inside a word the classifier is sure of.
"""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import BoolArray, FloatArray, Recording, Tier
from phonekit_segmenters.metrics.selection import Selection
from phonekit_segmenters.words.word_search import WordSearch


def well_inside(times: FloatArray, words: Tier, *, margin: float, confidence: float) -> BoolArray:
    """Return which times lie over `margin` seconds inside a word of at least `confidence`."""
    holder = np.searchsorted(words.starts, times, side="right") - 1
    depth = np.minimum(times - words.starts[holder], words.ends[holder] - times)
    sure = ~words.silent & (np.asarray(words.scores) >= confidence)
    return np.asarray(sure[holder] & (depth > margin))


class Fusion(WordSearch):
    """Drops the candidates that lie well inside a span which a classifier takes for one word."""

    margin_ms: Annotated[
        float, Interval(ge=0, le=10_000), "Candidates this close to a word's ends are kept."
    ] = 150.0
    confidence: Annotated[
        float, Interval(ge=0, le=1), "The least probability of a word for any to be dropped."
    ] = 0.9

    def segment(self, audio: Recording) -> Tier:
        candidates = self.candidates(audio)
        times = candidates.boundaries
        dropped = well_inside(
            times,
            self.words(audio, times),
            margin=self.margin_ms / 1000,
            confidence=self.confidence,
        )
        return Selection.of(candidates, ~dropped)
