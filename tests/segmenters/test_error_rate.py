from collections import Counter
from dataclasses import replace

import jiwer
import numpy as np
import pytest

from phonekit.data.tier import Tier
from phonekit_segmenters.metrics.counterparts import paired
from phonekit_segmenters.metrics.error_rate import ErrorRate


def tier(labels, silence=("",)):
    intervals = [(index, index + 1, label) for index, label in enumerate(labels)]
    return replace(Tier.from_intervals("phones", intervals), silence=frozenset(silence))


def score(reference, predicted, **settings):
    metric = ErrorRate(**settings)
    return metric.values(metric.count(reference, predicted))


def test_one_error_of_each_kind():
    #   a b c d e f g -
    #   a x c - e f g h
    assert score(tier("abcdefg"), tier("axcefgh")) == pytest.approx(
        {"error_rate": 3 / 7, "substitutions": 1 / 7, "deletions": 1 / 7, "insertions": 1 / 7}
    )
    assert [side.tolist() for side in paired("abcdefg", "axcefgh")] == [
        [0, 1, 2, 4, 5, 6],
        [0, 1, 2, 3, 4, 5],
    ]
    assert [side.tolist() for side in paired("ab", "ab")] == [[0, 1], [0, 1]]


def test_summed_counts_equal_jiwer():
    rng, metric, counts = np.random.default_rng(0), ErrorRate(), Counter()
    sides = [
        [rng.choice(["aa", "b", "ʃ", "t"], rng.integers(least, 40)).tolist() for _ in range(100)]
        for least in (1, 0)
    ]
    for reference, predicted in zip(*sides, strict=True):
        counts.update(metric.count(tier(reference), tier(predicted)))
    theirs = jiwer.process_words(*([" ".join(labels) for labels in side] for side in sides))
    assert metric.values(counts)["error_rate"] == pytest.approx(theirs.wer)
    for name in ("substitutions", "deletions", "insertions"):
        assert counts[name] == getattr(theirs, name)


def test_silence_is_one_label_that_can_be_ignored_or_merged():
    reference, predicted = tier(["sil", "sil", "a", "sp"], ["sil", "sp"]), tier(["", "a", "sil"])
    assert score(reference, predicted)["error_rate"] == 1 / 4
    assert score(reference, predicted, merge_repeats=True)["error_rate"] == 0
    assert score(reference, tier("b"), ignore_silence=True)["error_rate"] == 1


def test_empty_sides():
    assert score(tier("ab"), tier([]))["deletions"] == 1
    assert score(tier([]), tier("ab"))["error_rate"] == 2
    assert score(tier([]), tier([]))["error_rate"] == 0


def test_a_hundred_thousand_labels():
    labels = np.random.default_rng(0).integers(40, size=100_000).astype(str)
    guesses = np.where(np.arange(100_000) % 10 == 5, "other", labels)
    assert score(tier(labels.tolist()), tier(guesses.tolist()))["error_rate"] == pytest.approx(0.1)


def test_substitutions_are_listed_as_a_confusion_matrix():
    reference, predicted = (
        Tier.from_boundaries(np.arange(1, len(labels)), len(labels), labels=list(labels))
        for labels in ("pataxs", "badax")
    )
    metric = ErrorRate()
    confusion = metric.details(metric.count(reference, predicted))["confusion"]
    assert confusion["labels"] == ["b", "d", "p", "t"]
    assert confusion["counts"] == [[0] * 4, [0] * 4, [1, 0, 0, 0], [0, 1, 0, 0]]
