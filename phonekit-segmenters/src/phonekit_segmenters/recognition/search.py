"""The best path through a loop of chains of states, by token passing (Young et al., 1989).

Each state's best path is a link: its last class, the frame where that began, and the link before.
Links that no path leads to are dropped after each block, so the search is exact and yet its
memory follows the result and not the number of frames.
"""

from collections.abc import Iterable

import numba
import numpy as np

from phonekit import FloatArray, IntArray

_CLASS, _START, _BEFORE = range(3)


def best_path(
    blocks: Iterable[FloatArray], transitions: FloatArray, grammar: FloatArray
) -> tuple[IntArray, IntArray]:
    """The classes on the best path, and the first frame of each.

    `blocks` are consecutive finite scores (frames, classes, states). `transitions` (classes,
    states + 1, states + 1) and `grammar` (classes + 1, classes + 1) are log scores of going from
    row to column, where the last row enters and the last column leaves.
    """
    classes, states = len(transitions), transitions.shape[1] - 1
    # A last column for the path that has just left each class, and a last row for the start.
    best = np.full((classes + 1, states + 1), -np.inf)
    best[classes, states] = 0.0
    heads, frame = np.full(best.shape, -1), 0
    links: IntArray = np.empty((0, 3), dtype=np.intp)
    for scores in blocks:
        links = _advance(scores, transitions, grammar, best, heads, links, frame)
        links = _reachable(links, heads.ravel())
        frame += len(scores)
    endings = best[:, states] + grammar[:, classes]
    # A recording too short to get through any chain ends inside one.
    last = heads[endings.argmax(), states] if endings.max() > -np.inf else heads.flat[best.argmax()]
    path = _reachable(links, np.array([last]))
    return path[:, _CLASS], path[:, _START]


@numba.njit(cache=True, nogil=True)
def _advance(
    scores: FloatArray,
    transitions: FloatArray,
    grammar: FloatArray,
    best: FloatArray,
    heads: IntArray,
    earlier: IntArray,
    frame: int,
) -> IntArray:
    """Move `best` and `heads` past a block, and return the links with the new ones appended."""
    frames, classes, states = scores.shape
    links, count = np.empty((len(earlier) + frames * classes, 3), np.intp), len(earlier)
    for link in range(count):
        for column in range(3):
            links[link, column] = earlier[link, column]
    entries, sources = np.empty(classes), np.empty(classes, np.intp)
    old_best, old_heads = np.empty(states + 1), np.empty(states + 1, np.intp)
    ceiling = grammar.max()
    for t in range(frames):
        leader = best[:, states].argmax()
        for c in range(classes):
            entries[c], sources[c] = (
                best[leader, states] + grammar[leader, c],
                heads[leader, states],
            )
        worst = entries.min()
        for before in range(classes):
            if best[before, states] + ceiling > worst:  # or it cannot beat the leader anywhere
                for c in range(classes):
                    entry = best[before, states] + grammar[before, c]
                    if entry > entries[c]:
                        entries[c], sources[c] = entry, heads[before, states]
        best[classes, states] = -np.inf
        for c in range(classes):
            links[count, _CLASS], links[count, _START] = c, frame + t
            links[count, _BEFORE] = sources[c]
            for i in range(states):
                old_best[i], old_heads[i] = best[c, i], heads[c, i]
            old_best[states], old_heads[states] = entries[c], count
            count += 1
            best[c, states], heads[c, states] = -np.inf, -1
            for j in range(states):
                top, head = -np.inf, -1
                for i in range(states + 1):
                    if old_best[i] + transitions[c, i, j] > top:
                        top, head = old_best[i] + transitions[c, i, j], old_heads[i]
                best[c, j], heads[c, j] = top + scores[t, c, j], head
                if best[c, j] + transitions[c, j, states] > best[c, states]:
                    best[c, states], heads[c, states] = best[c, j] + transitions[c, j, states], head
    return links


@numba.njit(cache=True, nogil=True)
def _reachable(links: IntArray, heads: IntArray) -> IntArray:
    """The links that lead to any of `heads`, in order. `heads` is renumbered in place."""
    live = np.zeros(len(links), np.bool_)
    for link in heads:
        while link >= 0 and not live[link]:
            live[link], link = True, links[link, _BEFORE]
    order = np.flatnonzero(live)
    kept, places = np.empty((len(order), 3), np.intp), np.empty(len(links) + 1, np.intp)
    places[-1] = -1  # where there is no link
    for place, link in enumerate(order):
        places[link] = place
        kept[place, _CLASS], kept[place, _START] = links[link, _CLASS], links[link, _START]
        kept[place, _BEFORE] = places[links[link, _BEFORE]]
    for index, link in enumerate(heads):
        heads[index] = places[link]
    return kept
