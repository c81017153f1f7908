"""The Lasso on a few atoms, solved exactly by Wolfe's (1976) nearest-point algorithm.

The vectors `D a` with `|a|₁ <= τ` fill the convex hull of the vertices `±τ d`, one pair for each
atom `d`. So the Lasso asks for the hull's point nearest to `x`, and that point's weights are `a`.
"""

import numpy as np

from phonekit import FloatArray, IntArray, kernel

_GAP = 1e-7  # of the squared residual: the most that another vertex may still promise to gain
_TINY = 1e-13  # rounding error in sums of products of unit vectors
_STEPS_PER_SLOT = 100  # never reached, unless rounding makes the search go round in a circle


@kernel(fastmath=True)
def _dot(left: FloatArray, right: FloatArray, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += left[i] * right[i]
    return total


@kernel(fastmath=True)
def _append(factor: FloatArray, offsets: FloatArray, size: int) -> bool:
    """Extend the Cholesky factor of `offsets @ offsets.T + 1` by row `size`.

    Return False if that row depends on the others.
    """
    row = factor[size]
    for i in range(size + 1):
        rest = _dot(offsets[i], offsets[size], offsets.shape[1]) + 1 - _dot(factor[i], row, i)
        if i == size and rest < _TINY:
            return False
        row[i] = rest / factor[i, i] if i < size else np.sqrt(rest)
    return True


@kernel(fastmath=True)
def _delete(factor: FloatArray, gone: int, size: int) -> None:
    """Take a row out of a Cholesky factor, and rotate the rest back into a triangle."""
    for i in range(gone, size - 1):
        for j in range(i + 2):
            factor[i, j] = factor[i + 1, j]
    for j in range(gone, size - 1):
        length = np.sqrt(factor[j, j] ** 2 + factor[j, j + 1] ** 2)
        cos, sin = factor[j, j] / length, factor[j, j + 1] / length
        for i in range(j, size - 1):
            left, right = factor[i, j], factor[i, j + 1]
            factor[i, j], factor[i, j + 1] = cos * left + sin * right, cos * right - sin * left


@kernel(fastmath=True)
def _affine_weights(factor: FloatArray, size: int, out: FloatArray) -> None:
    """Write to `out` the weights, summing to 1, of the vertices' mix nearest to x."""
    for i in range(size):
        out[i] = (1 - _dot(factor[i], out, i)) / factor[i, i]
    total = _dot(out, out, size)
    for i in range(size - 1, -1, -1):
        value = out[i] / factor[i, i]
        for j in range(i):
            out[j] -= value * factor[i, j]
        out[i] = value / total


@kernel(fastmath=True)
def _settle(
    factor: FloatArray,
    offsets: FloatArray,
    vertices: IntArray,
    weights: FloatArray,
    target: FloatArray,
    size: int,
) -> int:
    """Move the weights toward the affine ones, and return how many vertices remain.

    A vertex is dropped when its weight reaches zero on the way.
    """
    while True:
        _affine_weights(factor, size, target)
        step, gone = 1.0, -1
        for i in range(size):
            if target[i] < 0 and weights[i] < step * (weights[i] - target[i]):
                step, gone = weights[i] / (weights[i] - target[i]), i
        for i in range(size):
            weights[i] += step * (target[i] - weights[i])
        if gone < 0:
            return size
        _delete(factor, gone, size)
        size -= 1
        for i in range(gone, size):
            vertices[i], weights[i] = vertices[i + 1], weights[i + 1]
            for j in range(offsets.shape[1]):
                offsets[i, j] = offsets[i + 1, j]


@kernel(fastmath=True)
def _place(offset: FloatArray, atoms: FloatArray, vertex: int, x: FloatArray, tau: float) -> None:
    """Write to `offset` the vector from a vertex to x."""
    atom, scale = atoms[abs(vertex) - 1], tau * np.sign(vertex)
    for j in range(len(x)):
        offset[j] = x[j] - scale * atom[j]


@kernel(fastmath=True)
def _steepest(columns: FloatArray, residual: FloatArray, products: FloatArray) -> int:
    """Return the index of the column whose product with the residual is largest in size."""
    products[:] = 0
    for j in range(len(residual)):
        value = np.float32(residual[j])
        for i in range(len(products)):
            products[i] += value * columns[j, i]
    best, most = 0, np.float32(0)
    for i in range(len(products)):
        if abs(products[i]) > most:
            best, most = i, abs(products[i])
    return best


@kernel(fastmath=True)
def improve(
    atoms: FloatArray,
    candidates: IntArray,
    x: FloatArray,
    tau: float,
    vertices: IntArray,
    weights: FloatArray,
    residual: FloatArray,
) -> bool:
    """Improve a code in place until no candidate atom helps. Returns whether any did.

    A vertex is an atom's number, counted from one, with its coefficient's sign. Zeros fill the
    rest of `vertices`. The code is `tau * weights`, and `residual` is what it leaves of `x`.
    """
    slots, dimensions = len(vertices), len(x)
    factor, offsets = np.empty((slots, slots)), np.empty((slots, dimensions))
    target, products = np.empty(slots), np.empty(len(candidates), dtype=np.float32)
    columns = np.empty((dimensions, len(candidates)), dtype=np.float32)
    for i, candidate in enumerate(candidates):
        for j in range(dimensions):
            columns[j, i] = atoms[candidate, j]
    size = 0
    while size < slots and vertices[size]:
        _place(offsets[size], atoms, vertices[size], x, tau)
        _append(factor, offsets, size)
        size += 1
    error = _dot(residual, residual, dimensions)
    before = error if size else 2 * (np.sqrt(error) + tau) ** 2  # worse than any vertex
    for _ in range(_STEPS_PER_SLOT * slots):
        if size == slots:
            break
        best = _steepest(columns, residual, products)
        vertices[size] = (candidates[best] + 1) * (1 if products[best] > 0 else -1)
        _place(offsets[size], atoms, vertices[size], x, tau)
        # This is the duality gap, which bounds what any code of the candidates could gain.
        if size and error - _dot(offsets[size], residual, dimensions) < _GAP * error + _TINY:
            break
        if not _append(factor, offsets, size):
            break
        weights[size] = 0
        size = _settle(factor, offsets, vertices, weights, target, size + 1)
        residual[:] = 0
        for i in range(size):
            for j in range(dimensions):
                residual[j] += weights[i] * offsets[i, j]
        error = _dot(residual, residual, dimensions)
    vertices[size:] = 0
    return bool(error < before - _TINY)
