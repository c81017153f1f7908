"""An exact Lasso for many vectors on one large dictionary.

A code has at most one atom more than there are dimensions. So each vector is solved on a few
candidate atoms, and one matrix product then tests the whole batch's residuals against all atoms,
which gives the next candidates. They include the best atom of all: when none helps, the code meets
the optimality condition of the whole problem.
"""

import numpy as np
from scipy.sparse import csr_array

from phonekit import FloatArray, IntArray, kernel
from phonekit_classifiers.sparse.wolfe import improve

_CANDIDATES = 128
_PRODUCTS_AT_ONCE = 65_536


def lasso(atoms: FloatArray, X: FloatArray, *, tau: float) -> csr_array:
    """Return for each row x the code `a` that minimises `|x - a @ atoms|` with `|a|₁ <= tau`.

    (atoms, dimensions), (rows, dimensions) -> (rows, atoms). The atoms are float32, and none is
    longer than 1.
    """
    slots = min(atoms.shape) + 1
    vertices, weights = np.zeros((len(X), slots), dtype=np.intp), np.zeros((len(X), slots))
    X = np.array(X, dtype=float, order="C")
    residuals, pending = X.copy(), np.flatnonzero(X.any(axis=1)).tolist()
    while pending:
        candidates = _candidates(atoms, residuals[pending].astype(np.float32))
        pending = [
            row
            for row, some in zip(pending, candidates, strict=True)
            if improve(atoms, some, X[row], float(tau), vertices[row], weights[row], residuals[row])
        ]
    rows, used = np.nonzero(vertices)
    signed = vertices[rows, used]
    values = tau * np.sign(signed) * weights[rows, used]
    return csr_array((values, (rows, np.abs(signed) - 1)), shape=(len(X), len(atoms)))


def _candidates(atoms: FloatArray, residuals: FloatArray) -> IntArray:
    """Return for each residual the best atom of each of `_CANDIDATES` interleaved groups.

    That is nearly as good a set as the best atoms overall, and needs no sorting. Each block of
    products is used up while it is still in the processor's cache.
    """
    groups = min(_CANDIDATES, len(atoms))
    best = np.tile(np.arange(groups, dtype=np.int32), (len(residuals), 1))
    most = np.zeros(best.shape, dtype=np.float32)
    width = groups * max(_PRODUCTS_AT_ONCE // best.size, 1)
    for first in range(0, len(atoms), width):
        _keep_best(residuals @ atoms[first : first + width].T, first, most, best)
    return best


@kernel(fastmath=True)
def _keep_best(products: FloatArray, first: int, most: FloatArray, best: IntArray) -> None:
    """Update each group's largest product (`most`) and its atom (`best`) with a block."""
    groups = best.shape[1]
    for row in range(len(products)):
        for start in range(0, products.shape[1], groups):
            part = products[row, start : start + groups]
            for group in range(len(part)):
                # Later atoms have higher numbers. `max` lets the loop vectorise, as a store that
                # is conditional would not.
                size, atom = abs(part[group]), np.int32(first + start + group)
                better = atom if size > most[row, group] else np.int32(0)
                best[row, group] = max(best[row, group], better)
                most[row, group] = max(most[row, group], size)
