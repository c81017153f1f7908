"""The best path through a graph of states, by token passing (Young et al., 1989).

Each node holds a token: the score of its best path so far, and a link to that path's last label.
Links that no token leads to are dropped from time to time, so memory follows the length
of the result and not the number of frames.
"""

from collections.abc import Iterable

import numpy as np

from phonekit import BoolArray, FloatArray, IntArray, kernel
from phonekit_segmenters.alignment.graph import NONE, Graph

_LABEL, _FRAME, _BEFORE = range(3)  # of a link
_LINK, _PENDING = range(2)  # of a token: a label becomes a link once the token survives the beam
_WIDEST = 40_000  # nodes; past this the beam narrows, so that no input takes quadratic time
_SPARE_LINKS = 300_000
_UNLIMITED = 2**30
_NO_BEAMS = (np.inf, np.inf)


def best_path(
    graph: Graph,
    blocks: Iterable[FloatArray],
    *,
    frames: int = _UNLIMITED,
    beams: tuple[float, float] = _NO_BEAMS,
    onset: int = NONE,
) -> tuple[IntArray, IntArray]:
    """Return the labels on the best path, and the frame at which the path takes each.

    If the frames are too few to get through the graph, the path is the best one that ends inside
    it; or, where `frames` is given, there is none.

    Args:
        graph: The paths that are allowed.
        blocks: Consecutive log scores, each (frames, columns).
        frames: How many frames there are in all. With `beams`, this keeps a path that ends.
        beams: Paths are dropped whose log score is further than the first below one in an
            earlier node, or further than the second below any. A path that has run ahead cannot
            go back, so those behind it are worth keeping for much longer.
        onset: A column whose score a path also gets at each frame where it takes a label.

    >>> from phonekit_segmenters.alignment.graph import phone_loop
    >>> loop = phone_loop(np.zeros((2, 2, 2)), np.full((3, 3), -0.1))
    >>> best_path(loop, [np.log([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7]])])
    (array([0, 1], dtype=int32), array([0, 2], dtype=int32))
    """
    search = _Search(graph, frames)
    for block in blocks:
        search.advance(block, beams, onset)
    # One more step takes the tokens through the last junctions.
    search.advance(np.zeros((1, graph.columns.max() + 1)), _NO_BEAMS, NONE)
    return search.path()


class _Search:
    """The tokens of the frame that is due, and the links that they lead to."""

    def __init__(self, graph: Graph, frames: int) -> None:
        self._graph, self._frames, self._frame = graph, frames, 0
        nodes = len(graph.columns)
        self._needs = np.full(nodes, _UNLIMITED // 2, dtype=np.int32)
        _count_frames_needed(graph, self._needs)
        self._scores = np.full((2, nodes), -np.inf)  # rows for even and odd frames
        self._scores[0, 0] = 0.0
        self._tokens = np.full((2, nodes, 2), NONE, dtype=np.int32)
        self._links, self._count = np.empty((nodes + _SPARE_LINKS, 3), dtype=np.int32), 0

    def advance(self, block: FloatArray, beams: tuple[float, float], onset: int) -> None:
        rows = np.ascontiguousarray(block, dtype=np.float32)
        while len(rows):
            if len(self._links) < self._count + len(self._needs):
                self._make_room()
            state = self._scores, self._tokens, self._links, self._count, self._frame
            steps, self._count = _advance(
                self._graph, self._needs, rows, *state, self._frames, beams, onset
            )
            rows, self._frame = rows[steps:], self._frame + steps

    def path(self) -> tuple[IntArray, IntArray]:
        scores, tokens = self._scores[self._frame % 2], self._tokens[self._frame % 2]
        last = len(scores) - 1 if scores[-1] > -np.inf else scores.argmax()
        link = tokens[last, _LINK] if scores[last] > -np.inf else NONE
        links, _ = _reachable(self._links[: self._count], np.array([link], dtype=np.int32))
        return links[:, _LABEL], links[:, _FRAME]

    def _make_room(self) -> None:
        alive = np.flatnonzero(self._scores[self._frame % 2] > -np.inf)
        heads = self._tokens[self._frame % 2, :, _LINK]
        kept, heads[alive] = _reachable(self._links[: self._count], heads[alive])
        self._count = len(kept)
        self._links = np.empty((2 * len(kept) + len(self._needs) + _SPARE_LINKS, 3), dtype=np.int32)
        self._links[: len(kept)] = kept


def _reachable(links: IntArray, heads: IntArray) -> tuple[IntArray, IntArray]:
    """Return the links that lead to any of `heads`, in order, and the heads' new numbers."""
    live = np.zeros(len(links), dtype=bool)
    _mark(links, heads, live)
    places = np.append(np.cumsum(live) - 1, NONE)  # so that NONE, as an index, gives NONE
    kept = links[live]
    kept[:, _BEFORE] = places[kept[:, _BEFORE]]
    return kept, places[heads]


@kernel()
def _mark(links: IntArray, heads: IntArray, live: BoolArray) -> None:
    for link in heads:
        while link != NONE and not live[link]:
            live[link], link = True, links[link, _BEFORE]


@kernel()
def _count_frames_needed(graph: Graph, needs: IntArray) -> None:
    """Set the fewest frames that must follow each node, going only forward through the graph."""
    columns, offsets, targets, _, _ = graph
    needs[-1] = 0
    for node in range(len(needs) - 2, -1, -1):
        for arc in range(offsets[node], offsets[node + 1]):
            frames = 0 if columns[targets[arc]] == NONE else 1
            needs[node] = min(needs[node], needs[targets[arc]] + frames)


@kernel()
def _advance(
    graph: Graph,
    needs: IntArray,
    rows: FloatArray,
    scores: FloatArray,
    tokens: IntArray,
    links: IntArray,
    count: int,
    first: int,
    frames: int,
    beams: tuple[float, float],
    onset: int,
) -> tuple[int, int]:
    """Move `scores` and `tokens` past the rows in place, or as many as `links` has room for.

    Returns how many rows that was, and the new count of links.
    """
    columns, offsets, targets, weights, labels = graph
    end, narrowing = len(columns) - 1, 1.0
    low, high, best = end + 1, 0, -np.inf
    for node in range(len(columns)):
        if scores[first % 2, node] > -np.inf:
            low, high, best = min(low, node), node, max(best, scores[first % 2, node])
    for step in range(len(rows)):
        if len(links) < count + len(columns):
            return step, count
        frame = first + step
        now, then = frame & 1, ~frame & 1
        bonus = 0.0 if onset == NONE else rows[step, onset]
        narrowing = narrowing * 0.95 if high - low > _WIDEST else min(narrowing * 1.01, 1.0)
        beam, floor = narrowing * beams[0], best - narrowing * beams[1]
        node, stop, scores[now, end] = low, high, -np.inf
        low, high, best = end + 1, 0, -np.inf
        while node <= stop:  # a token that enters a junction moves `stop` on
            score, scores[now, node] = scores[now, node], -np.inf
            if score > floor:
                floor = max(floor, score - beam)
                link, pending = tokens[now, node, _LINK], tokens[now, node, _PENDING]
                if pending != NONE:
                    links[count, _LABEL], links[count, _BEFORE] = pending, link
                    links[count, _FRAME] = frame if columns[node] == NONE else frame - 1
                    link, count = count, count + 1
                for arc in range(offsets[node], offsets[node + 1]):
                    target, value, side = targets[arc], score + weights[arc], now
                    if labels[arc] != NONE:
                        value += bonus
                    if columns[target] == NONE:
                        stop = max(stop, target)
                    elif needs[target] < frames - frame:
                        value, side = value + rows[step, columns[target]], then
                        low, high, best = min(low, target), max(high, target), max(best, value)
                    else:
                        continue
                    if value > scores[side, target]:
                        scores[side, target] = value
                        tokens[side, target, _LINK] = link
                        tokens[side, target, _PENDING] = labels[arc]
                if node == end:  # left there for the caller, should this be the last step
                    scores[then, end] = score
                    tokens[then, end, _LINK], tokens[then, end, _PENDING] = link, NONE
            node += 1
    return len(rows), count
