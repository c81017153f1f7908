"""The best path through a graph of states, by token passing (Young et al., 1989).

Each node holds a token: the score of its best path so far, and a link to that path's last label.
Links that no token leads to are dropped from time to time, so memory follows the length
of the result and not the number of frames.
"""

from collections.abc import Iterable

import numpy as np
from numba import njit

from phonekit import FloatArray, IntArray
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
    needs, frame = _frames_needed(graph), 0
    scores = np.full((2, len(needs)), -np.inf)  # rows for even and odd frames
    scores[0, 0] = 0.0
    tokens = np.full((2, len(needs), 2), NONE, dtype=np.int32)
    links: IntArray = np.empty((0, 3), dtype=np.int32)
    for block in blocks:
        rows = np.ascontiguousarray(block, dtype=np.float32)
        links = _advance(graph, needs, rows, scores, tokens, links, frame, frames, beams, onset)
        frame += len(block)
    # One more step takes the tokens through the last junctions.
    rows = np.zeros((1, graph.columns.max() + 1), dtype=np.float32)
    links = _advance(graph, needs, rows, scores, tokens, links, frame, frames, _NO_BEAMS, NONE)
    final = scores[(frame + 1) % 2]
    last = len(final) - 1 if final[-1] > -np.inf else final.argmax()
    link = tokens[(frame + 1) % 2, last, _LINK] if final[last] > -np.inf else NONE
    path = _reachable(links, np.array([link], dtype=np.int32))
    return path[:, _LABEL], path[:, _FRAME]


@njit(cache=True, nogil=True)
def _frames_needed(graph: Graph) -> IntArray:
    """Return the fewest frames that must follow each node, going only forward through the graph."""
    needs = np.full(len(graph.columns), _UNLIMITED // 2, dtype=np.int32)
    needs[-1] = 0
    for node in range(len(needs) - 2, -1, -1):
        for target in graph.targets[graph.offsets[node] : graph.offsets[node + 1]]:
            frames = 0 if graph.columns[target] == NONE else 1
            needs[node] = min(needs[node], needs[target] + frames)
    return needs


@njit(cache=True, nogil=True)
def _advance(
    graph: Graph,
    needs: IntArray,
    rows: FloatArray,
    scores: FloatArray,
    tokens: IntArray,
    links: IntArray,
    first: int,
    frames: int,
    beams: tuple[float, float],
    onset: int,
) -> IntArray:
    """Move `scores` and `tokens` past a block in place, and return the links."""
    columns, offsets, targets, weights, labels = graph
    count, end, narrowing = len(links), len(columns) - 1, 1.0
    alive = np.flatnonzero(scores[first % 2] > -np.inf)
    low, high, best = (alive[0], alive[-1], scores[first % 2].max()) if len(alive) else (1, 0, 0.0)
    for frame in range(first, first + len(rows)):
        now, then, row = frame % 2, (frame + 1) % 2, rows[frame - first]
        bonus = 0.0 if onset == NONE else row[onset]
        if len(links) < count + len(columns):
            heads = tokens[now, low : high + 1, _LINK]
            heads[scores[now, low : high + 1] == -np.inf] = NONE
            kept = _reachable(links[:count], heads)
            count = len(kept)
            links = np.empty((2 * count + len(columns) + _SPARE_LINKS, 3), dtype=np.int32)
            links[:count] = kept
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
                        value, side = value + row[columns[target]], then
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
    return links[:count]


@njit(cache=True, nogil=True)
def _reachable(links: IntArray, heads: IntArray) -> IntArray:
    """Return the links that lead to any of `heads`, in order. `heads` is renumbered in place."""
    live = np.zeros(len(links), np.bool_)
    for link in heads:
        while link != NONE and not live[link]:
            live[link], link = True, links[link, _BEFORE]
    order = np.flatnonzero(live)
    kept, places = np.empty((len(order), 3), np.int32), np.empty(len(links) + 1, np.int32)
    places[NONE] = NONE
    for place, link in enumerate(order):
        places[link] = place
        kept[place, _LABEL], kept[place, _FRAME] = links[link, _LABEL], links[link, _FRAME]
        kept[place, _BEFORE] = places[links[link, _BEFORE]]
    for index, link in enumerate(heads):
        heads[index] = places[link]
    return kept
