from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

import phonekit
from phonekit.data.tier import Tier
from phonekit.data.transcript import Stretch, Transcript
from phonekit.kinds.metric import Metric
from phonekit_segmenters.boundaries.even_grid import EvenGrid
from phonekit_segmenters.metrics.matching import match


def drawn(picture):
    """A tier from a time line on which each character is 10 ms and each bar a boundary."""
    times = [index / 100 for index, mark in enumerate(picture) if mark == "|"]
    return Tier.from_boundaries(times, len(picture) / 100)


def scores(recipe, *pairs):
    metric, counts = phonekit.build(Metric, recipe), Counter()
    for reference, predicted in pairs:
        counts.update(metric.count(drawn(reference), drawn(predicted)))
    return metric.values(counts) | metric.details(counts)


PAIR = (
    "....|.......|.......|.......|.....",
    "...|.|........|.........|.......|.",
)
milliseconds = st.lists(st.integers(0, 300), unique=True, max_size=25).map(sorted).map(np.array)


@settings(max_examples=150)
@given(milliseconds, milliseconds, st.integers(1, 40), st.sampled_from([0, 36_000]))
def test_matching_is_maximal_whatever_the_rounding(reference, predicted, tolerance, offset):
    near = np.abs(reference[:, None] - predicted) <= tolerance  # exact, in whole milliseconds
    rows, columns = match(
        offset + reference / 1000, offset + predicted / 1000, tolerance=tolerance / 1000
    )
    assert near[rows, columns].all()
    assert len(set(rows)) == len(set(columns)) == len(rows)
    assert len(rows) == (maximum_bipartite_matching(csr_array(near)) >= 0).sum()


def test_scores_equal_mir_eval():
    from mir_eval.onset import f_measure

    random, metric = np.random.default_rng(0), phonekit.build(Metric, "boundaries")
    for _ in range(20):
        wanted, found = (np.sort(random.uniform(0, 2, random.integers(1, 60))) for _ in range(2))
        counts = metric.count(Tier.from_boundaries(wanted, 2), Tier.from_boundaries(found, 2))
        assert list(metric.values(counts).values())[:3] == pytest.approx(
            f_measure(wanted, found, window=0.02)
        )


def test_the_closest_pair_gives_way_to_two_pairs():
    assert scores("boundaries", ("..|..|....", "....|..|.."))["f1"] == 1


def test_scores_worked_out_on_paper():
    values = scores({"boundaries": {"also_ms": [10]}}, PAIR)
    assert next(iter(values)) == "f1"
    assert (values["precision"], values["recall"]) == (2 / 5, 2 / 4)
    assert values["f1"] == pytest.approx(4 / 9)
    assert values["r_value"] == pytest.approx(1 - (0.559017 + 0.530330) / 2)
    assert values["recall_10ms"] == 1 / 4


def test_files_are_pooled_and_an_empty_prediction_scores_zero():
    empty = ("..|...|.", "........")
    assert list(scores("boundaries", empty).values())[:3] == [0, 0, 0]
    assert scores("boundaries", PAIR, empty)["recall"] == 2 / 6


def test_boundaries_beyond_the_reference_are_not_scored():
    assert scores("boundaries", ("..|...", "..|...|..|.."))["precision"] == 1


def test_details_give_the_tolerance_curve_and_signed_errors():
    values = scores("boundaries", ("...|.......|......", "....|.........|..."))
    curve = dict(zip(values["tolerance"]["ms"], values["tolerance"]["recall"], strict=True))
    assert [curve[ms] for ms in (5, 10, 25, 30, 50)] == [0, 0.5, 0.5, 1, 1]
    errors = zip(values["errors"]["ms"], values["errors"]["counts"], strict=True)
    assert {ms: count for ms, count in errors if count} == {10: 1, 30: 1}


def test_marks_take_the_closer_of_two_candidates_as_the_hit():
    marks = phonekit.build(Metric, "boundaries").marks(drawn("....|.....|."), drawn("..|.|......."))
    assert {name: times.tolist() for name, times in marks.items()} == {
        "hits": [0.04],
        "misses": [0.10],
        "insertions": [0.02],
    }


def test_lenient_scores_count_a_boundary_twice():
    values = scores("lenient", PAIR)
    assert (values["lenient_precision"], values["lenient_recall"]) == (3 / 5, 2 / 4)
    assert scores("lenient", ("....|....", "...|.|..."))["lenient_r_value"] == 1


def test_the_baseline_spaces_as_many_points_evenly():
    tier = EvenGrid()(drawn(".||.|..."), {"a": 1}, None)
    assert tier.boundaries == pytest.approx([0.02, 0.04, 0.06])
    assert not any(tier.labels)


def test_the_baseline_takes_the_commonest_label_or_the_transcript():
    predicted = Tier.from_boundaries([0.1], 1, labels="xy")
    assert EvenGrid()(predicted, {"a": 1, "b": 2}, None).labels == ("b", "b")
    assert EvenGrid()(predicted, {}, Transcript(tuple("pqr"))).labels == tuple("pqr")
    word = Transcript(("p", "q"), (Stretch(0.5, 1.0, ("p", "q")),))
    assert list(EvenGrid()(predicted, {}, word)) == [(0.5, 0.75, "p"), (0.75, 1.0, "q")]


def test_the_grid_steps_through_the_audio():
    tier = phonekit.segmenter("grid", step_ms=70)(phonekit.Audio(np.zeros(2240), 8000))
    assert tier.boundaries == pytest.approx([0.07, 0.14, 0.21])
