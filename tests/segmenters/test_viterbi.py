"""The graph search against every path of small graphs."""

import numpy as np
import pytest

from phonekit_segmenters.alignment import viterbi
from phonekit_segmenters.alignment.graph import NONE, Graph, phone_loop
from phonekit_segmenters.alignment.viterbi import best_path


def all_paths(graph, scores, node=0, frame=0):
    """The score and the (label, frame) pairs of each way from a node to the end."""
    if node == len(graph.columns) - 1 and frame == len(scores):
        yield 0.0, []
    for arc in range(*graph.offsets[node : node + 2]):
        target, gain, after = graph.targets[arc], graph.weights[arc], frame
        if graph.columns[target] != NONE:
            if frame == len(scores):
                continue
            gain, after = gain + scores[frame, graph.columns[target]], frame + 1
        output = [] if graph.labels[arc] == NONE else [(graph.labels[arc], frame)]
        for score, rest in all_paths(graph, scores, target, after):
            yield gain + score, output + rest


def random_graph(random):
    columns = np.array([NONE, 0, 1, NONE, 2, NONE, 0, 3, NONE])
    arcs = [(a, a + 1) for a in range(8)] + [(a, a) for a in np.flatnonzero(columns != NONE)]
    arcs += [(0, 3), (3, 5), (1, 4), (5, 7), (5, 8), (5, 1)]
    labels = np.where(random.random(len(arcs)) < 0.6, np.arange(len(arcs)), NONE)
    return Graph.from_arcs(columns, (*np.transpose(arcs), -random.random(len(arcs)), labels))


@pytest.mark.parametrize("seed", range(12))
def test_it_finds_the_best_of_all_paths_however_the_frames_are_split(seed):
    random = np.random.default_rng(seed)
    graph = random_graph(random)
    if seed % 2:
        graph = phone_loop(-random.random((2, 3, 3)), -random.random((3, 3)))
    scores = -3 * random.random((5, 4))
    _, expected = max(all_paths(graph, scores))
    for blocks in ([scores], np.split(scores, [1, 4])):
        assert list(zip(*best_path(graph, blocks), strict=True)) == expected


def test_one_number_is_a_grammar_of_equal_weights():
    random = np.random.default_rng(0)
    transitions, scores = -random.random((4, 3, 3)), -3 * random.random((200, 8))
    full, short = (phone_loop(transitions, grammar) for grammar in (np.full((5, 5), -0.4), -0.4))
    assert np.array_equal(best_path(full, [scores]), best_path(short, [scores]))


def test_dropping_dead_links_does_not_change_the_path(monkeypatch):
    random = np.random.default_rng(1)
    graph, scores = phone_loop(-random.random((4, 3, 3)), -0.4), -3 * random.random((500, 8))
    expected = best_path(graph, [scores])
    monkeypatch.setattr(viterbi, "_SPARE_LINKS", 1)
    assert np.array_equal(best_path(graph, [scores]), expected)
    assert len(expected[0]) > 20


def line(count):
    """States in a row, each labelled with its place and reading the column 0 or 1 by turns."""
    states = np.arange(1, count + 1)
    sources, targets = np.r_[states - 1, states, count], np.r_[states, states, count + 1]
    labels = np.r_[states, [NONE] * (count + 1)]
    columns = np.r_[NONE, states % 2, NONE]
    return Graph.from_arcs(columns, (sources, targets, 0.0, labels))


def test_a_narrow_beam_keeps_a_path_that_ends_though_the_frames_favour_staying():
    scores = np.tile([-5.0, 0.0], (60, 1))
    labels, starts = best_path(line(50), [scores], frames=60, beams=(1.0, 1.0))
    assert labels.tolist() == list(range(1, 51))
    assert starts[-1] == 59


def test_too_few_frames_give_no_path_or_one_that_ends_inside():
    scores = np.array([[-5.0, 0.0], [0.0, -5.0]])
    assert best_path(line(4), [scores], frames=2)[0].tolist() == []
    assert best_path(line(4), [scores])[0].tolist() == [1, 2]
