"""Choosing among candidates: thin, prune, the lattice and the fusion, and the paper's metric."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

import phonekit
from phonekit import Audio, Tier
from phonekit.data.frames import Frames, Grid
from phonekit.data.utterance import Utterance
from phonekit.errors import PhonekitError
from phonekit.kinds.segmenter import CurveSegmenter
from phonekit_segmenters.metrics.match_rate import MatchRate, rates
from phonekit_segmenters.metrics.selection import Selection
from phonekit_segmenters.words import span_search
from phonekit_segmenters.words.fusion import well_inside
from phonekit_segmenters.words.span_search import SpanScores, best_path
from phonekit_segmenters.words.word_gaps import without_short_pauses

RATE = 8000
SECOND = Audio(np.zeros(RATE), RATE)
GRID = {"grid": {"step_ms": 50}}
GLIDES = {"up": (300, 1500), "down": (2500, 1800), "far": (3500, 600)}


def test_match_rate_on_paper():
    # reference  .....|.........|.........|....
    # kept       ......|.|...........|.........   and two were dropped
    reference = Tier.from_boundaries([0.5, 1.5, 2.5], 3)
    candidates = Tier.from_boundaries([0.1, 0.51, 0.57, 1.58, 2.0, 2.5], 3)
    predicted = Selection.of(candidates, np.array([0, 1, 1, 1, 1, 0], dtype=bool))
    metric = MatchRate(also_ms=(20,))
    counts = metric.count(reference, predicted)
    expected = {
        "match": 2 / 3,
        "omission": 1 / 3,
        "insertion": 2 / 4,
        "paper_insertion": (4 - 3 - 2) / 6,
        "paper_accuracy": 2 / 4,
        "dropped": 2 / 6,
        "match_20ms": 1 / 3,
    }
    assert {name: metric.values(counts)[name] for name in expected} == pytest.approx(expected)
    assert metric.details(counts)["tolerance"]["match"] == [1 / 3] * 7 + [2 / 3] * 2
    assert metric.marks(reference, predicted)["misses"].tolist() == [2.5]
    assert {"omission", "omission_20ms"} <= metric.lower_is_better
    assert MatchRate(insertions_of="points").values(counts)["paper_insertion"] == (4 - 3 - 2) / 4


@pytest.mark.parametrize(
    ("match", "points", "accuracy", "insertion"),
    [(353, 3735, 0.095, 0.638), (995, 3735, 0.266, 0.466), (993, 3345, 0.297, 0.362)],
)
def test_the_rates_are_those_of_the_papers_table(match, points, accuracy, insertion):
    found = rates(matches=match, references=1000, points=points, dropped=3735 - points)
    assert found["paper_accuracy"] == pytest.approx(accuracy, abs=0.001)
    assert found["paper_insertion"] == pytest.approx(insertion, abs=0.001)


def test_thin_drops_a_share_or_as_many_as_another():
    every = phonekit.segmenter("grid", step_ms=1)(SECOND).boundaries
    kept = phonekit.segmenter("thin", candidates={"grid": {"step_ms": 1}}, share=0.25)(SECOND)
    assert kept.dropped in (249, 250) and np.isin(kept.boundaries, every).all()
    assert np.mean(kept.boundaries < 0.5) == pytest.approx(0.5, abs=0.05)
    like = phonekit.segmenter("thin", candidates=GRID, like={"grid": {"step_ms": 250}})
    assert len(like(SECOND).boundaries) == 3 and not like.learns


class Bumps(CurveSegmenter):
    def curve(self, audio):
        values = np.zeros((100, 1))
        values[[10, 31, 35, 60, 82], 0] = 0.9, 0.6, 0.7, 0.2, 0.9
        return Frames(values, Grid(100, 0.01, 0.01, 0.0))


@pytest.mark.parametrize(
    ("gap_ms", "times", "confidences"),
    [(0, [0.1, 0.3, 0.35], [0.9, 0.6, 0.7]), (60, [0.1, 0.35], [0.9, 0.7])],
)
def test_prune_keeps_what_the_curve_supports(gap_ms, times, confidences):
    prune = phonekit.segmenter(
        "prune", candidates=GRID, evidence=Bumps(), threshold=0.5, reach_ms=10, gap_ms=gap_ms
    )
    assert prune(SECOND).boundaries == pytest.approx(times)
    assert prune(SECOND).confidences == pytest.approx(confidences)


@pytest.mark.parametrize("at_once", [1, 5, 1000])
def test_the_best_path_is_the_best_of_all_paths(at_once, monkeypatch):
    monkeypatch.setattr(span_search, "_SPANS_AT_ONCE", at_once)
    times = np.array([0, 1, 2, 4, 5, 6, 12, 13, 15, 16.0])

    def judge(starts, ends):
        return SpanScores(np.sin(7 * starts + ends**2), (ends - starts).astype(int), starts / 100)

    paths = [
        np.array([0, *inner, 16]) for size in range(9) for inner in combinations(times[1:-1], size)
    ]
    allowed = [p for p in paths if all(b - a <= 4 or (a, b) == (6, 12) for a, b in pairwise(p))]
    expected = max(allowed, key=lambda path: judge(path[:-1], path[1:]).gains.sum())
    edges, verdicts = best_path(times, judge, longest=4)
    assert edges.tolist() == expected.tolist()
    assert np.array(verdicts).tolist() == np.array(judge(edges[:-1], edges[1:])).tolist()


def test_the_search_is_linear_and_in_bounded_batches():
    sizes = []

    def judge(starts, ends):
        sizes.append(len(starts))
        return SpanScores(-((ends - starts - 4) ** 2), np.zeros(len(starts), dtype=int), starts)

    edges, _ = best_path(np.arange(4001.0), judge, longest=10)
    assert edges.tolist() == list(range(0, 4001, 4))
    assert sum(sizes) <= 40_000 and max(sizes) < 1100


def spoken(labels, seed=0, pause=0.3):
    """Each word is a glide that swells and fades. An empty label is a pause."""
    random, parts = np.random.default_rng(seed), []
    for label in labels:
        if label:
            hertz = np.linspace(*GLIDES[label], random.integers(2400, 3600))
            parts.append(np.sin(np.cumsum(hertz) * 2 * np.pi / RATE) * np.hanning(len(hertz)))
        else:
            parts.append(np.zeros(round(pause * RATE)))
    edges = np.cumsum([len(part) for part in parts]) / RATE
    samples = np.concatenate(parts)
    audio = Audio(samples + 1e-3 * random.normal(size=len(samples)), RATE)
    return Utterance(
        str(seed), None, audio, Tier.from_boundaries(edges[:-1], edges[-1], labels=labels)
    )


def trained(name, vocabulary=tuple(GLIDES), **settings):
    strings = [spoken(np.random.default_rng(n).choice(vocabulary, 5), n) for n in range(25)]
    return phonekit.segmenter(name, candidates=GRID, **settings).fit(strings)


@pytest.fixture(scope="module")
def lattice():
    return trained("lattice")


def assert_recognised(segmenter, utterance, tolerance=0.06):
    tier = segmenter(utterance.audio)
    assert tier.labels == utterance.tier.labels
    assert tier.boundaries == pytest.approx(utterance.tier.boundaries, abs=tolerance)


@pytest.mark.parametrize("labels", [["far"], ["up", "up", "down"], [*GLIDES] * 30])
def test_the_lattice_is_not_told_how_many_words(lattice, labels):
    assert_recognised(lattice, spoken(labels, 99))


def test_a_long_pause_needs_no_training(lattice):
    assert_recognised(lattice, spoken(["", "up", "", "down", "far", ""], 99, pause=4), 0.1)


def test_short_pauses_can_count_to_the_words():
    words = Tier.from_boundaries([0.1, 1, 1.2, 2, 3], 4, labels=["", "a", "", "b", "", "c"])
    tier = without_short_pauses(replace(words, scores=np.arange(6) / 10), shortest=0.5)
    assert list(tier) == [(0, 1.2, "a"), (1.2, 2, "b"), (2, 3, ""), (3, 4, "c")]
    assert tier.scores.tolist() == [0.1, 0.3, 0.4, 0.5]


def test_short_pauses_are_learned():
    lattice = trained("lattice", [*GLIDES, ""])
    assert_recognised(lattice, spoken(["", "up", "", "down", "far", ""], 99), 0.1)


@pytest.mark.parametrize("length", [1, 100, 2400, 5 * RATE])
def test_no_word_is_invented_in_silence(lattice, length):
    assert lattice(Audio(np.zeros(length), RATE)).labels == ("",)


@pytest.mark.parametrize("classifier", ["logistic", {"hmm": {"mixtures": 1}}])
def test_any_classifier_scores_the_spans(classifier):
    joins = {"features": ["mfcc", "context"], "items": "boundary-frames", "classifier": "logistic"}
    lattice = trained("lattice", pipeline={"classifier": classifier}, joins=joins)
    assert_recognised(lattice, spoken(["far", "up", "down"], 99))


def test_only_the_middle_of_a_sure_word_is_dropped():
    words = Tier.from_boundaries([1, 2], 3, labels=["sure", "unsure", ""])
    words = replace(words, scores=np.array([0.95, 0.5, 1.0]))
    times = np.array([0.1, 0.3, 0.7, 0.9, 1.0, 1.5, 2.5])
    assert times[well_inside(times, words, margin=0.2, confidence=0.9)].tolist() == [0.3, 0.7]


def test_the_fusion_keeps_the_candidates_at_the_joins():
    string = spoken(["far", "up", "down", "up"], 99)
    tier = trained("fusion", margin_ms=80, confidence=0.5)(string.audio)
    assert tier.dropped > 0.4 * len(tier.boundaries)
    assert np.abs(tier.boundaries - string.tier.boundaries[:, None]).min(axis=1).max() <= 0.025


@pytest.mark.parametrize(
    ("name", "settings", "reason"),
    [
        ("lattice", {"pipeline": {"items": "frames"}}, "must classify whole words"),
        ("fusion", {"candidates": "hmm-aligner"}, "needs a transcript"),
        ("prune", {"evidence": "divergence"}, "CurveSegmenter"),
        (
            "lattice",
            {"joins": {"features": ["mfcc"], "items": "segments", "classifier": "mlp"}},
            "must detect boundaries",
        ),
    ],
)
def test_senseless_pairings_are_refused(name, settings, reason):
    with pytest.raises(PhonekitError, match=reason):
        phonekit.segmenter(name, **settings)
