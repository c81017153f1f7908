"""scikit-learn's checks of a classifier's input, which import it only when there is doubt."""

from typing import Any

import numpy as np

from phonekit import Array, Classifier, FloatArray, IntArray

_FLOATS = [np.float64, np.float32]


def training_rows(classifier: Classifier, X: Any, y: Any) -> tuple[FloatArray, Array, IntArray]:
    """Return the rows as floats, the sorted classes, and each row's class number.

    The classifier is given `n_features_in_` and, for a DataFrame, `feature_names_in_`.
    """
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import validate_data

    X, y = validate_data(classifier, X, y, dtype=_FLOATS)
    check_classification_targets(y)
    return X, *np.unique(y, return_inverse=True)


def remember_columns(classifier: Classifier, X: Any) -> None:
    """Give a classifier the number and the names of the columns of its training frames."""
    from sklearn.utils.validation import validate_data

    validate_data(classifier, X, skip_check_array=True)


def check_columns(classifier: Classifier, X: Any) -> None:
    """Raise unless the classifier is fitted, and `X` has the columns of its training frames."""
    if not _plainly_fits(classifier, X):
        from sklearn.utils.validation import check_is_fitted, validate_data

        check_is_fitted(classifier)
        validate_data(classifier, X, skip_check_array=True, reset=False)


def rows_to_score(classifier: Classifier, X: Any) -> FloatArray:
    """Return the rows as floats, having checked their columns and that they are finite."""
    if _plainly_fits(classifier, X) and X.dtype in _FLOATS and X.size and np.isfinite(X).all():
        return np.asarray(X)
    from sklearn.utils.validation import check_is_fitted, validate_data

    check_is_fitted(classifier)
    return np.asarray(validate_data(classifier, X, dtype=_FLOATS, reset=False))


def _plainly_fits(classifier: Classifier, X: Any) -> bool:
    """Return whether `X` is an array with as many unnamed columns as the classifier learned."""
    learned = vars(classifier)
    return (
        isinstance(X, np.ndarray)
        and X.ndim == 2
        and "classes_" in learned
        and "feature_names_in_" not in learned
        # The first release did not save the number for every classifier.
        and X.shape[1] == learned.get("n_features_in_", X.shape[1])
    )
