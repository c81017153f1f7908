import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import lars_path
from sklearn.preprocessing import normalize

import phonekit
from phonekit_classifiers.sparse.lasso import lasso
from phonekit_classifiers.sparse.library_solvers import (
    matching_pursuit,
    spectral_projected_gradient,
)
from phonekit_classifiers.sparse.representation import class_errors


def problem(count, dimensions, *, rows=8, offset=0.0):
    """With an offset the vectors crowd around one direction, as speech features do."""
    vectors = normalize(np.random.default_rng(0).normal(offset, 1, (count + rows, dimensions)))
    return vectors[:count].astype(np.float32), vectors[count:]


def residuals(atoms, X, codes):
    return X - codes @ atoms.astype(float)


@pytest.mark.parametrize("offset", [0, 2])
@pytest.mark.parametrize("tau", [0.3, 0.98])
def test_lasso_lies_on_the_path_of_lars(tau, offset):
    atoms, X = problem(700, 12, offset=offset)
    for x, code in zip(X, lasso(atoms, X, tau=tau).toarray(), strict=True):
        path = lars_path(atoms.T.astype(float), x, method="lasso", alpha_min=1e-5)[2]
        expected = [np.interp(tau, np.abs(path).sum(axis=0), weights) for weights in path]
        np.testing.assert_allclose(code, expected, atol=1e-5)


@pytest.mark.parametrize("tau", [0.01, 0.98, 1.5, 50])
@pytest.mark.parametrize("shape", [(1, 4), (5, 1), (20, 200), (129, 3), (3000, 25), (400, 120)])
def test_lasso_closes_the_duality_gap(shape, tau):
    atoms, X = problem(*shape, offset=1)
    codes = lasso(atoms, X, tau=tau)
    left = residuals(atoms, X, codes)
    gaps = tau * np.abs(left @ atoms.T).max(axis=1) - np.vecdot(X - left, left)
    assert np.abs(codes).sum(axis=1).max() <= tau + 1e-9
    assert gaps.max() < 1e-6 * max(tau, 1)


def test_lasso_copes_with_copies_and_zeros():
    atoms = np.array([[0, 0], [1, 0], [1, 0], [-1, 0], [0, 1]], dtype=np.float32)
    X = np.array([[0, 0], [1, 0], [0.6, -0.8]])
    rebuilt = lasso(atoms, X, tau=0.8) @ atoms
    # Both parts of the last shrink by 0.3, which brings their sum from 1.4 to 0.8.
    np.testing.assert_allclose(rebuilt, [[0, 0], [0.8, 0], [0.3, -0.5]], atol=1e-9)


def test_spgl1_comes_near_but_no_lower_and_prints_nothing(capsys):
    atoms, X = problem(300, 10, offset=1)
    ours, theirs = (
        np.linalg.norm(residuals(atoms, X, solve(atoms, X, tau=0.98)), axis=1)
        for solve in (lasso, spectral_projected_gradient)
    )
    assert (ours <= theirs + 1e-9).all()
    np.testing.assert_allclose(theirs, ours, rtol=0.05)
    assert capsys.readouterr().out == ""


def test_matching_pursuit_takes_the_largest_parts():
    codes = matching_pursuit(np.eye(3), np.array([[0.6, 0.1, -0.79]]), nonzeros=2)
    np.testing.assert_allclose(codes.toarray(), [[0.6, 0, -0.79]])


def test_class_errors_by_hand():
    codes = csr_array([[0.5, 0.25, 0.5], [0, 0, 0]])
    X = np.array([[1.0, 1, 1], [0, 2, 0]])
    errors = class_errors(np.eye(3), np.array([0, 2, 0]), X, codes, classes=3)
    np.testing.assert_allclose(errors, [[0.25 + 1 + 0.25, 3, 1 + 0.5625 + 1], [4, 4, 4]])


@pytest.mark.parametrize("solver", ["lasso", "spgl1", "omp"])
def test_it_finds_the_subspace_whatever_the_length(solver):
    random = np.random.default_rng(0)
    planes = random.normal(size=(3, 2, 12))
    X = (random.normal(size=(3, 24, 2)) @ planes).reshape(-1, 12)
    y, test = np.repeat(["a", "b", "c"], 24), np.arange(72) % 6 == 0
    fitted = phonekit.classifier("src", solver=solver).fit(X[~test], y[~test])
    assert fitted.predict(100 * X[test]).tolist() == y[test].tolist()
    assert np.isfinite(fitted.log_scores(np.vstack([X[1], np.zeros(12)]))).all()


def test_a_row_does_not_depend_on_its_batch():
    atoms, X = problem(1000, 8, rows=300, offset=2)
    fitted = phonekit.classifier("src").fit(atoms, np.arange(1000) % 7)
    np.testing.assert_allclose(fitted.log_scores(X)[-3:], fitted.log_scores(X[-3:]), atol=1e-6)


def test_one_dimension_as_cbklt_gives_for_two_classes_is_refused():
    with pytest.raises(phonekit.PhonekitError, match="'cbklt' gives one dimension"):
        phonekit.classifier("src").fit([[-1], [1]], ["a", "b"])


def test_two_classes_on_either_side_of_the_origin_are_told_apart():
    random = np.random.default_rng(0)
    y = random.integers(2, size=400)
    X = (4 * y - 2)[:, None] + random.normal(size=(400, 3))
    fitted = phonekit.classifier("src").fit(X[:200], y[:200])
    assert np.mean(fitted.predict(X[200:]) == y[200:]) > 0.93
    assert "constant coordinate" in fitted.summary()["notes"][0]


def test_without_unit_length_the_errors_are_in_the_vectors_own_proportions():
    # The nearest point to (3, 3) with |a| <= 1 is on the line from (4, 0) to (0, 2): (2, 1).
    fitted = phonekit.classifier("src", tau=1, unit_length=False).fit([[4, 0], [0, 2]], ["a", "b"])
    errors = np.exp(-fitted.log_scores([[3, 3]])) * 4**2
    np.testing.assert_allclose(errors, [[1 + 9, 9 + 4]], rtol=1e-5)
