"""The spans that `segments` adds for training: jittered copies and non-words."""

import numpy as np

from phonekit import Tier
from phonekit.data.frames import Grid
from phonekit_classifiers.items.segments import NOT_A_WORD, Segments

TIER = Tier.from_intervals("words", [(0, 0.04, ""), (0.04, 0.5, "one"), (0.5, 0.8, "two")])
GRID = Grid(80, 0.01, 0.02, 0.01)


def test_non_words_are_unlike_every_interval():
    spans = Segments(non_words=True, non_words_per_word=100).select(TIER, GRID, training=True)
    others = spans[spans.labels == NOT_A_WORD]
    starts, ends = others.starts[:, None], others.ends[:, None]
    shared = np.minimum(ends, TIER.ends) - np.maximum(starts, TIER.starts)
    union = np.maximum(ends, TIER.ends) - np.minimum(starts, TIER.starts)
    assert len(others) > 100 and (shared / union).max() <= 0.75
    assert ((starts < 0.4) & (ends > 0.6)).any(), "some cross the join"
    assert ((starts > 0.04) & (ends < 0.5)).any(), "some are parts of a word"


def test_copies_stay_close_and_keep_their_label():
    spans = Segments(copies=50, jitter_ms=20).select(TIER, GRID, training=True)
    for (start, end, label), reach in zip(TIER, [0.01, 0.02, 0.02], strict=True):
        own = spans[spans.labels == label]
        moves = np.abs([own.starts - start, own.ends - end])
        assert len(own) == 51 and 0.8 * reach < moves.max() <= reach


def test_the_test_side_has_only_the_true_intervals():
    spans = Segments(non_words=True, copies=3).select(TIER, GRID, training=False)
    assert list(zip(spans.starts, spans.ends, spans.labels, strict=True)) == list(TIER)
