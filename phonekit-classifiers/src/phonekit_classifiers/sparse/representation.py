"""The sparse representation classifier, as Al-Hassani et al. (2021) use it in their section 3.3."""

from typing import Annotated, Literal, Self

import numpy as np
from annotated_types import Ge, Interval
from scipy.sparse import csr_array
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from phonekit import Array, Classifier, FloatArray, IntArray
from phonekit_classifiers.sparse.lasso import lasso
from phonekit_classifiers.sparse.library_solvers import (
    matching_pursuit,
    spectral_projected_gradient,
)

_ROWS_AT_ONCE = 256  # their products with a block of atoms fit in the processor's cache
_LEAST_ERROR = 1e-12  # keeps the score of an exact copy finite


def class_errors(
    atoms: FloatArray, owners: IntArray, X: FloatArray, codes: csr_array, *, classes: int
) -> FloatArray:
    """Return the squared error left by each class's share of each code: (rows, classes).

    That is `|x - D δ(a)|²`, where δ keeps the atoms whose entry in `owners` is the class.
    """
    code = codes.tocoo()
    pairs, pair = np.unique(code.row * classes + owners[code.col], return_inverse=True)
    used, atom = np.unique(code.col, return_inverse=True)
    rebuilt = csr_array((code.data, (pair, atom)), shape=(len(pairs), len(used))) @ atoms[used]
    errors = np.repeat(np.square(X).sum(axis=1), classes)  # of a class with no atom in the code
    errors[pairs] = np.square(X[pairs // classes] - rebuilt).sum(axis=1)
    return errors.reshape(len(X), classes)


class SparseRepresentation(Classifier):
    """Writes a vector as a sum of few training vectors, and picks the class that explains it best.

    Training and test vectors are scaled to unit length. A score is minus the log of the squared
    error that the class's share of the sum leaves.
    """

    solver: Annotated[
        Literal["lasso", "spgl1", "omp"],
        "Our exact Lasso; the same problem by spgl1, far slower; or orthogonal matching pursuit.",
    ] = "lasso"
    tau: Annotated[
        float, Interval(gt=0, le=100), "The Lasso's limit on the sum of the code's sizes."
    ] = 0.98
    nonzeros: Annotated[int, Ge(1), "How many atoms OMP picks."] = 10
    scale: Annotated[bool, "Give each dimension zero mean and unit variance first."] = False

    def fit(self, X: FloatArray, y: Array) -> Self:
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        self.classes_, self.owners_ = np.unique(y, return_inverse=True)
        if self.scale:
            scaler = StandardScaler().fit(X)
            self.mean_, self.deviation_ = scaler.mean_, scaler.scale_
        self.atoms_ = np.ascontiguousarray(self._unit(X), dtype=np.float32)
        return self

    def log_scores(self, X: FloatArray) -> FloatArray:
        check_is_fitted(self)
        X = self._unit(validate_data(self, X, dtype=float, reset=False))
        errors = [
            class_errors(
                self.atoms_, self.owners_, rows, self._codes(rows), classes=len(self.classes_)
            )
            for rows in np.array_split(X, -(-len(X) // _ROWS_AT_ONCE))
        ]
        return np.asarray(-np.log(np.concatenate(errors) + _LEAST_ERROR))

    def _unit(self, X: FloatArray) -> FloatArray:
        return np.asarray(normalize((X - self.mean_) / self.deviation_ if self.scale else X))

    def _codes(self, X: FloatArray) -> csr_array:
        if self.solver == "omp":
            return matching_pursuit(self.atoms_, X, nonzeros=self.nonzeros)
        solve = lasso if self.solver == "lasso" else spectral_projected_gradient
        return solve(self.atoms_, X, tau=self.tau)
