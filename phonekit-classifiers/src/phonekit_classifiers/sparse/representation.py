"""The sparse representation classifier, as Al-Hassani et al. (2021) use it in their section 3.3."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge, Interval
from scipy.sparse import csr_array

from phonekit import Array, Classifier, FloatArray, IntArray, PhonekitError
from phonekit_classifiers.scaling import column_statistics, unit_rows
from phonekit_classifiers.sparse.lasso import lasso
from phonekit_classifiers.sparse.library_solvers import (
    matching_pursuit,
    spectral_projected_gradient,
)
from phonekit_classifiers.temperature import calibrated
from phonekit_classifiers.validation import rows_to_score, training_rows

_OPPOSITE = -0.5  # the cosine below which two class means count as opposite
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


class OneDimensionError(PhonekitError, ValueError):
    """The vectors have one dimension. scikit-learn expects a `ValueError` for that."""


def differ_in_sign(X: FloatArray, owners: IntArray) -> bool:
    """Return whether the rows are two classes whose means point in opposite directions."""
    means = unit_rows(np.array([X[owners == each].mean(axis=0) for each in np.unique(owners)]))
    return len(means) == 2 and bool(means[0] @ means[1] < _OPPOSITE)


class SparseRepresentation(Classifier):
    """Writes a vector as a sum of few training vectors, and picks the class that explains it best.

    A score is minus the log of the squared error that the class's share of the sum leaves. A sum
    explains x and -x alike, so two classes on opposite sides of the origin, as `cbklt` leaves
    them, would look the same. Every vector then gets one more coordinate, which is constant.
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
    unit_length: Annotated[bool, "Scale each training and test vector to length 1."] = True

    # Models that were saved without these two have neither an extra coordinate nor a divisor.
    constant_ = 0.0
    longest_ = 1.0

    def fit(self, X: FloatArray, y: Array) -> Self:
        X, classes, owners = training_rows(self, X, y)
        X = X.astype(float, copy=False)
        if X.shape[1] == 1:
            raise OneDimensionError(
                "SRC compares directions, and vectors with n_features = 1 have none. 'cbklt' gives "
                "one dimension for two classes: leave it out, or use 'logistic' or 'knn' after it."
            )
        self.classes_, self.owners_ = classes, owners
        if self.scale:
            self.mean_, self.deviation_ = column_statistics(X)
        lengths = np.linalg.norm(self._standardised(X), axis=1)
        self.constant_ = float(lengths.mean()) if differ_in_sign(X, self.owners_) else 0.0
        self.longest_ = float(np.hypot(lengths.max(), self.constant_)) or 1.0
        self.atoms_ = np.ascontiguousarray(self._as_atoms(X), dtype=np.float32)
        return self

    def log_scores(self, X: FloatArray) -> FloatArray:
        X = self._as_atoms(rows_to_score(self, X).astype(float, copy=False))
        errors = [
            class_errors(
                self.atoms_, self.owners_, rows, self._codes(rows), classes=len(self.classes_)
            )
            for rows in np.array_split(X, -(-len(X) // _ROWS_AT_ONCE))
        ]
        return np.asarray(-np.log(np.concatenate(errors) + _LEAST_ERROR))

    def predict_proba(self, X: FloatArray) -> FloatArray:
        """Return (rows, classes) probabilities. The first call calibrates them on the atoms."""
        return calibrated(self.log_scores(X), self, self.atoms_, self.owners_, scale=False)

    def summary(self) -> dict[str, Any]:
        note = "The classes differ in sign, which SRC ignores, so it added a constant coordinate."
        return {"notes": [note]} if self.constant_ else {}

    def _standardised(self, X: FloatArray) -> FloatArray:
        return (X - self.mean_) / self.deviation_ if self.scale else X

    def _as_atoms(self, X: FloatArray) -> FloatArray:
        X = self._standardised(X)
        if self.constant_:
            X = np.column_stack([X, np.full(len(X), self.constant_)])
        # One divisor for all changes no code, and keeps the solver's tolerances in scale.
        return np.asarray(unit_rows(X) if self.unit_length else X / self.longest_)

    def _codes(self, X: FloatArray) -> csr_array:
        if self.solver == "omp":
            return matching_pursuit(self.atoms_, X, nonzeros=self.nonzeros)
        solve = lasso if self.solver == "lasso" else spectral_projected_gradient
        return solve(self.atoms_, X, tau=self.tau)
