from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import phonekit
from phonekit import Tier
from phonekit.kinds.metric import Metric
from phonekit_segmenters.metrics.alignment import boundary_errors


def drawn(picture):
    """Each character is 10 ms. A letter begins a phone, `_` a pause, and dots go on."""
    starts = [index for index, mark in enumerate(picture) if mark != "."]
    labels = [picture[index].strip("_") for index in starts]
    return Tier.from_boundaries(np.array(starts[1:]) / 100, len(picture) / 100, labels=labels)


def scores(recipe, reference, predicted):
    metric = phonekit.build(Metric, recipe)
    counts = Counter(metric.count(drawn(reference), drawn(predicted)))
    return metric.values(counts) | metric.details(counts)


PAIR = (
    "_....a......b......c.........._...",
    "_.....a.......b.........c....._...",
)


def test_shares_within_each_tolerance():
    assert list(scores("alignment", *PAIR).items())[:4] == [
        ("within_20ms", 3 / 4),
        ("within_10ms", 2 / 4),
        ("within_25ms", 3 / 4),
        ("within_50ms", 1),
    ]
    assert scores({"alignment": {"pause_edges": False}}, *PAIR)["within_20ms"] == 1 / 2


def test_a_boundary_in_the_right_place_between_the_wrong_phones_is_a_miss():
    assert scores("alignment", "a...b...c...d...", "a.......b...c..d")["within_20ms"] == 0


def test_wrong_labels_on_the_right_intervals_move_no_boundary():
    assert scores("alignment", "a...b...c...d...", "b...c..._...a...")["within_10ms"] == 1


def test_an_added_pause_counts_by_its_worse_edge():
    errors = boundary_errors(drawn("a......b...."), drawn("a..._...b..."))
    assert errors == pytest.approx([-0.03])


def test_phones_that_the_prediction_lacks_are_misses():
    errors = boundary_errors(drawn("a..b..c..d.."), drawn("a.......d..."))
    assert errors == pytest.approx([0.05, np.inf, -0.01])


def test_pauses_under_other_names_do_not_matter():
    reference = replace(drawn("#...a...b...#.."), silence=frozenset({"#"}))
    assert boundary_errors(reference, drawn("_...a...b..._..")) == pytest.approx([0, 0, 0])


def test_alignment_marks():
    marks = phonekit.build(Metric, "alignment").marks(*map(drawn, PAIR))
    assert marks["hits"] == pytest.approx([0.06, 0.14, 0.30])
    assert marks["misses"] == pytest.approx([0.19])


def test_durations_of_each_phone_despite_a_substitution_and_an_insertion():
    values = scores("durations", "_..a...b...a.....c..._", "_.a.....x..a...y.c..._")
    assert values["durations_compared"] == 3 / 4
    assert values["duration_error_ms"] == pytest.approx(40 / 3)
    assert values["duration_bias_ms"] == pytest.approx(0)
    assert values["per_label"]["duration_error_ms"] == pytest.approx({"a": 20, "c": 0})
    assert values["per_label"]["tokens"] == {"a": 2, "c": 1}


def test_no_phone_in_common_is_not_a_perfect_score():
    values = scores("durations", "a...b.", "_.....")
    assert (values["duration_error_ms"], values["duration_bias_ms"]) == pytest.approx((30, -30))
