"""The two solvers of Al-Hassani et al. (2021), from their libraries, one vector at a time."""

import warnings
from contextlib import redirect_stdout

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator

from phonekit import FloatArray


class RealMatrix(LinearOperator):  # type: ignore[misc]
    """A matrix for spgl1, which calls `np.isreal` on it. From NumPy 2.5, that reads `imag`."""

    imag = np.float64(0)

    def __init__(self, matrix: FloatArray) -> None:
        super().__init__(np.float64, matrix.shape)
        self.matrix = np.asarray(matrix, dtype=float)

    def _matvec(self, vector: FloatArray) -> FloatArray:
        return np.asarray(self.matrix @ vector)

    def _rmatvec(self, vector: FloatArray) -> FloatArray:
        return np.asarray(self.matrix.T @ vector)


def spectral_projected_gradient(atoms: FloatArray, X: FloatArray, *, tau: float) -> csr_array:
    """Return spgl1's Lasso codes, which are near the optimum: (rows, atoms)."""
    from spgl1 import spg_lasso

    dictionary, codes = RealMatrix(atoms.T), np.zeros((len(X), len(atoms)))
    with redirect_stdout(None):  # it prints some of its steps, however quiet it is told to be
        for row in np.flatnonzero(X.any(axis=1)):
            codes[row] = spg_lasso(dictionary, X[row], tau)[0]
    return csr_array(codes)


def matching_pursuit(atoms: FloatArray, X: FloatArray, *, nonzeros: int) -> csr_array:
    """Return scikit-learn's greedy codes of at most `nonzeros` atoms: (rows, atoms)."""
    from sklearn.linear_model import orthogonal_mp

    with warnings.catch_warnings():
        # It warns when fewer atoms already give a vector exactly.
        warnings.filterwarnings("ignore", "Orthogonal matching pursuit ended prematurely")
        codes = orthogonal_mp(atoms.T, X.T, n_nonzero_coefs=min(nonzeros, *atoms.shape))
    return csr_array(codes.T.reshape(len(X), len(atoms)))
