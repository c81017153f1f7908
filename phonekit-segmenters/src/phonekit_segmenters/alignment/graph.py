"""The graph of states that the Viterbi search walks, and the one for free recognition."""

from typing import NamedTuple, Self

import numpy as np

from phonekit import FloatArray, IntArray

NONE = -1
"""The column of a junction, which takes no frame, and the label of an arc that outputs nothing."""


class Graph(NamedTuple):
    """States, junctions and the weighted arcs between them. Paths run from the first to the last.

    A state takes one frame on each visit. A junction takes none, and the arcs into it must come
    from earlier nodes. The first and the last node are junctions.

    Args:
        columns: (nodes,) The column of the frames' scores that each state reads, or `NONE`.
        offsets: (nodes + 1,) The arcs out of node `n` are `offsets[n]` to `offsets[n + 1]`.
        targets: (arcs,) The node that each arc leads to.
        weights: (arcs,) Its log score.
        labels: (arcs,) What a path outputs when it takes the arc, or `NONE`.

    >>> Graph.from_arcs([NONE, 0, NONE], [0, 1, 1], [1, 1, 2], [0, -1, 0], [7, NONE, NONE]).offsets
    array([0, 1, 3, 3], dtype=uint32)
    """

    columns: IntArray
    offsets: IntArray
    targets: IntArray
    weights: FloatArray
    labels: IntArray

    @classmethod
    def from_arcs(
        cls,
        columns: IntArray,
        sources: IntArray,
        targets: IntArray,
        weights: FloatArray,
        labels: IntArray,
    ) -> Self:
        """Return the graph of arcs given in any order. Those of weight -inf are left out."""
        possible = np.flatnonzero(np.isfinite(weights))
        order = possible[np.argsort(np.take(sources, possible), kind="stable")]
        offsets = np.searchsorted(np.take(sources, order), np.arange(len(columns) + 1))
        return cls(
            np.asarray(columns, dtype=np.int32),
            offsets.astype(np.uint32),  # which spares numba its check for negative indices
            np.take(targets, order).astype(np.uint32),
            np.take(weights, order).astype(np.float32),
            np.take(labels, order).astype(np.int32),
        )


def phone_loop(transitions: FloatArray, grammar: FloatArray) -> Graph:
    """Return the graph in which any class may follow any other. Its labels are the classes.

    State `s` of class `c` reads the column `c * states + s`. In both arguments a value is the log
    score of going from row to column, where the last row enters and the last column leaves.

    Args:
        transitions: (classes, states + 1, states + 1) Between the states of each class.
        grammar: (classes + 1, classes + 1) Between the classes.

    >>> phone_loop(np.zeros((2, 2, 2)), np.zeros((3, 3))).columns
    array([-1,  0,  1, -1, -1, -1, -1, -1], dtype=int32)
    """
    classes, size = len(transitions), transitions.shape[1] - 1
    states = 1 + np.arange(classes * size).reshape(classes, size)
    exits = 1 + states.size + np.arange(classes)
    entries, end = exits + classes, exits[-1] + classes + 1
    ending = grammar.copy()
    ending[-1, -1] = -np.inf
    blocks: list[tuple[IntArray, IntArray, FloatArray, IntArray | int]] = [
        (states[:, :, None], np.column_stack([states, exits])[:, None], transitions[:, :-1], NONE),
        (np.append(exits, 0)[:, None], np.append(entries, end), ending, NONE),
        (entries[:, None], states, transitions[:, -1, :-1], np.arange(classes)[:, None]),
    ]
    arcs = zip(*(map(np.ravel, np.broadcast_arrays(*block)) for block in blocks), strict=True)
    columns = np.full(end + 1, NONE)
    columns[states] = states - 1
    return Graph.from_arcs(columns, *map(np.concatenate, arcs))
