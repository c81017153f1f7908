"""The intervals of the reference tier as tokens: phones, or words."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray, Grid, Spans, Tier, random_for
from phonekit_classifiers.items.balance import Balanced

NOT_A_WORD = "<not a word>"
"""The label of training spans that are not one whole interval."""


def non_word_spans(
    tier: Tier, *, per_word: int, overlap: float, random: np.random.Generator
) -> tuple[FloatArray, FloatArray]:
    """Return the starts and ends of random spans that are not one whole word.

    Each is a word with one edge or both moved by up to its length, so it is part of a word or
    crosses a join. It is left out if it shares over `overlap` of their union with any interval.
    """
    words = np.repeat(np.flatnonzero(~tier.silent), per_word)
    edges = np.column_stack([tier.starts[words], tier.ends[words]])
    moved = np.array([[1, 0], [0, 1], [1, 1]])[random.integers(3, size=len(words))]
    edges += moved * np.diff(edges) * random.uniform(-1, 1, edges.shape)
    starts, ends = np.sort(np.clip(edges, tier.start, tier.end)).T
    # An interval that shares over half of a span holds the span's middle.
    nearest = np.maximum(np.searchsorted(tier.starts, (starts + ends) / 2, side="right") - 1, 0)
    shared = np.minimum(ends, tier.ends[nearest]) - np.maximum(starts, tier.starts[nearest])
    union = np.maximum(ends, tier.ends[nearest]) - np.minimum(starts, tier.starts[nearest])
    kept = (ends > starts) & (shared <= overlap * union)
    return starts[kept], ends[kept]


def jittered(spans: Spans, *, copies: int, reach: float, random: np.random.Generator) -> Spans:
    """Return copies of spans, with each edge moved by up to `reach` seconds.

    No edge moves by more than a quarter of its span.
    """
    spans = spans[np.tile(np.arange(len(spans)), copies)]
    limits = np.minimum(reach, (spans.ends - spans.starts) / 4)
    early, late = limits * random.uniform(-1, 1, (2, len(spans)))
    return Spans(spans.starts + early, spans.ends + late, spans.labels)


class Segments(Balanced):
    """Each interval of the reference tier, as a token of any length."""

    context_ms: Annotated[
        float, Interval(ge=0, le=1000), "How much the classifier also sees on each side."
    ] = 0.0
    silence: Annotated[bool, "Whether silent intervals are items too."] = True
    copies: Annotated[
        int, Interval(ge=0, le=100), "Also train on so many copies of each, with its edges moved."
    ] = 0
    jitter_ms: Annotated[float, Interval(gt=0, le=1000), "How far those edges may move."] = 15.0
    non_words: Annotated[
        bool, "Also train on spans that are not one whole word, as a class of their own."
    ] = False
    non_words_per_word: Annotated[
        int, Interval(ge=1, le=100), "How many such spans to try for each word."
    ] = 3
    non_word_overlap: Annotated[
        float, Interval(ge=0.5, lt=1), "The most that such a span shares with a true interval."
    ] = 0.75

    def select(self, tier: Tier, grid: Grid, *, training: bool) -> Spans:
        spans = Spans(tier.starts, tier.ends, np.array(tier.labels, dtype=str))
        if not self.silence:
            spans = spans[~tier.silent]
        if not training or not (self.copies or self.non_words):
            return spans
        random = random_for(self.seed, tier.labels, tier.ends.tolist())
        reach = self.jitter_ms / 1000
        parts = [spans, jittered(spans, copies=self.copies, reach=reach, random=random)]
        if self.non_words:
            # Copies count as words, so that they leave the odds of the classes as they are.
            count = self.non_words_per_word * (1 + self.copies)
            starts, ends = non_word_spans(
                tier, per_word=count, overlap=self.non_word_overlap, random=random
            )
            parts.append(Spans(starts, ends, np.full(len(starts), NOT_A_WORD)))
        return Spans(
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
            np.concatenate([part.labels for part in parts]),
        )

    def extent(self, starts: FloatArray, ends: FloatArray) -> tuple[FloatArray, FloatArray]:
        return starts - self.context_ms / 1000, ends + self.context_ms / 1000
