import numpy as np
import pytest

from phonekit import Frames, Grid, Tier
from phonekit_app.commands.segment import inside
from phonekit_classifiers.pool import part_means, stretch, zero_pad


def test_cuts_that_make_no_interval_are_dropped_with_their_label_and_confidence():
    confidences = np.array([0.1, 0.2, 0.3, 0.4])
    tier = Tier.from_boundaries([0, 1, 1, 3], 2, labels="abcde", confidences=confidences)
    assert list(tier) == [(0, 1, "b"), (1, 2, "d")]
    assert tier.boundaries.tolist() == [1]
    assert tier.confidences.tolist() == [0.3]


def test_a_dropped_label_leaves_its_edges_as_boundaries():
    tier = Tier.from_intervals("phones", [(1, 2, "a"), (3, 4, "b")], end=4)
    assert tier.boundaries.tolist() == [1, 2, 3]


def test_excerpts_go_back_in_place():
    tier = Tier.from_boundaries([1, 2, 3], 4, labels="abcd", confidences=np.array([0.1, 0.2, 0.3]))
    parts = [tier.excerpt(0, 1.5).placed(0, 1.5), tier.excerpt(2.5, 4).placed(2.5, 4)]
    joined = Tier.joined(parts, start=0, end=4)
    assert list(joined) == [(0, 1, "a"), (1, 1.5, "b"), (2.5, 3, "c"), (3, 4, "d")]
    assert joined.confidences.tolist() == [0.1, 1, 1, 0.3]


def test_segmenting_within_words_keeps_their_edges_and_nothing_in_pauses():
    # words   |  .  |    one    |  .  |
    # found      |   |     |      |
    words = Tier.from_boundaries([1, 3], 4, labels=["", "one", ""])
    confidences = np.array([0.1, 0.2, 0.3, 0.4])
    found = Tier.from_boundaries([0.5, 1.01, 2, 3.5], 4, labels="vwxyz", confidences=confidences)
    tier = inside(found, words)
    assert list(tier) == [(0, 1, ""), (1, 2, "x"), (2, 3, "y"), (3, 4, "")]
    assert tier.confidences.tolist() == [1, 0.3, 1]


def test_a_token_has_the_frames_centred_in_it_or_else_the_nearest():
    # centres at 0.01, 0.02 ... 0.05
    frames = Frames(np.arange(5.0)[:, None], Grid(5, 0.01, 0.02, 0.01))
    starts, ends = np.array([[0, 0.03], [0.03, 0.036], [0.036, 0.039], [0.2, 0.3]]).T
    rows, lengths = frames.tokens(starts, ends)
    assert rows.ravel().tolist() == [0, 1, 2, 3, 4]
    assert lengths.tolist() == [2, 1, 1, 1]


@pytest.mark.parametrize(
    ("pool", "size", "expected"),
    [
        (part_means, {"parts": 3}, [[1, 1, 1], [2.5, 4.5, 6.5], [8, 8.5, 9]]),
        (zero_pad, {"frames": 3}, [[1, 0, 0], [2, 3, 4], [8, 9, 0]]),
        (stretch, {"frames": 4}, [[1, 1, 1, 1], [2, 4, 5, 7], [8, 8, 9, 9]]),
    ],
)
def test_pooling_tokens_of_one_six_and_two_frames(pool, size, expected):
    X = np.arange(1.0, 10.0)[:, None]
    assert pool(X, np.array([1, 6, 2]), **size)[..., 0].tolist() == expected
