"""The graph of states that the Viterbi search walks, and the one for free recognition."""

from typing import Any, NamedTuple, Self

import numpy as np

from phonekit import FloatArray, IntArray

NONE = -1
"""The column of a junction, which takes no frame, and the label of an arc that outputs nothing."""

Arcs = tuple[IntArray | int, IntArray | int, FloatArray | float, IntArray | int]
"""Sources, targets, weights and labels, in shapes that broadcast together."""

# Unsigned nodes spare numba its check for negative indices.
_ARC_TYPES: tuple[Any, ...] = np.uint32, np.uint32, np.float32, np.int32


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

    >>> Graph.from_arcs([NONE, 0, NONE], (0, 1, 0.0, 7), (1, [1, 2], [-1.0, 0.0], NONE)).offsets
    array([0, 1, 3, 3], dtype=uint32)
    """

    columns: IntArray
    offsets: IntArray
    targets: IntArray
    weights: FloatArray
    labels: IntArray

    @classmethod
    def from_arcs(cls, columns: IntArray, *parts: Arcs) -> Self:
        """Return the graph of arcs given in any order. Those of weight -inf are left out."""
        fields = zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
        sources, targets, weights, labels = (
            np.concatenate(field, axis=None, dtype=dtype, casting="unsafe")
            for field, dtype in zip(fields, _ARC_TYPES, strict=True)
        )
        possible = np.flatnonzero(np.isfinite(weights))
        order = possible[np.argsort(sources[possible], kind="stable")]
        offsets = np.searchsorted(sources[order], np.arange(len(columns) + 1, dtype=np.uint32))
        arcs = targets[order], weights[order], labels[order]
        return cls(np.asarray(columns, dtype=np.int32), offsets.astype(np.uint32), *arcs)


def phone_loop(transitions: FloatArray, grammar: FloatArray | float) -> Graph:
    """Return the graph in which any class may follow any other. Its labels are the classes.

    State `s` of class `c` reads the column `c * states + s`. In both arguments a value is the log
    score of going from row to column, where the last row enters and the last column leaves.

    Args:
        transitions: (classes, states + 1, states + 1) Between the states of each class.
        grammar: (classes + 1, classes + 1) Between the classes. One number stands for all, and
            makes far fewer arcs.

    >>> phone_loop(np.zeros((2, 2, 2)), np.zeros((3, 3))).columns
    array([-1,  0,  1, -1, -1, -1, -1, -1, -1], dtype=int32)
    """
    classes, size = len(transitions), transitions.shape[1] - 1
    states = 1 + np.arange(classes * size).reshape(classes, size)
    exits = 1 + states.size + np.arange(classes)
    hub = exits[-1] + 1
    entries, end = hub + 1 + np.arange(classes), hub + classes + 1
    sources, targets = np.append(exits, 0), np.append(entries, end)
    blocks: list[Arcs] = [
        (states[:, :, None], np.column_stack([states, exits])[:, None], transitions[:, :-1], NONE),
        (entries[:, None], states, transitions[:, -1, :-1], np.arange(classes)[:, None]),
    ]
    if isinstance(grammar, np.ndarray):
        ending = grammar.copy()
        ending[-1, -1] = -np.inf
        blocks.append((sources[:, None], targets, ending, NONE))
    else:
        blocks += [(sources, hub, grammar, NONE), (hub, targets, 0.0, NONE)]
    columns = np.full(end + 1, NONE)
    columns[states] = states - 1
    return Graph.from_arcs(columns, *blocks)
