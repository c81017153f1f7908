import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import phonekit

NAMES = ["knn", "svm", "logistic", "src", "eye", "mlp"]


def blobs(classes, dtype=float):
    X, y = make_blobs(12 * classes, 16, centers=classes, cluster_std=0.5, random_state=classes)
    X = X.astype(dtype)
    X.flags.writeable = False
    return X, np.char.add("p", y.astype(str))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", NAMES)
def test_a_refit_a_clone_a_pickle_and_a_saved_state_agree(name, dtype):
    X, y = blobs(40, dtype)
    refitted = phonekit.classifier(name).fit(*blobs(2)).fit(X[:400], y[:400])
    scores = refitted.log_scores(X[400:])
    assert scores.shape == (80, 40)
    assert np.isfinite(scores).all()
    assert np.mean(refitted.predict(X[400:]) == y[400:]) > 0.95
    restored = phonekit.classifier(name)
    restored.set_state(refitted.get_state())
    others = clone(refitted).fit(X[:400], y[:400]), pickle.loads(pickle.dumps(refitted)), restored
    for other in others:
        np.testing.assert_allclose(other.log_scores(X[400:]), scores, atol=1e-5)


@pytest.mark.parametrize("name", NAMES)
def test_a_lone_example_and_a_constant_dimension_give_finite_scores(name):
    X = np.array([[0, 1, 5], [0.1, 1, 5], [9, -1, 5]])
    scores = phonekit.classifier(name).fit(X, ["a", "a", "b"]).log_scores(np.vstack([X, 0 * X]))
    assert np.isfinite(scores).all()
    assert scores[0].argmax() == 0


@pytest.mark.filterwarnings("ignore:.*does not inherit from")
@pytest.mark.parametrize("name", NAMES)
def test_scikit_learns_own_checks(name):
    check_estimator(phonekit.classifier(name), on_skip=None)


def test_a_misspelt_setting_and_metadata_routing_are_as_in_scikit_learn():
    with pytest.raises(ValueError, match="Invalid parameter 'kk'"):
        phonekit.classifier("knn").set_params(kk=1)
    with config_context(enable_metadata_routing=True):
        scaled = make_pipeline(StandardScaler(), phonekit.classifier("knn"))
        assert cross_val_score(scaled, *blobs(3), cv=3, error_score="raise").min() > 0.9


def test_a_grid_search_reaches_a_nested_setting():
    search = GridSearchCV(
        make_pipeline(StandardScaler(), phonekit.classifier("pool", classifier="knn")),
        {"pool__classifier__k": [1000, 1]},
        cv=3,
    ).fit(*blobs(3))
    assert search.best_params_ == {"pool__classifier__k": 1}
    assert search.best_score_ == 1


@pytest.mark.parametrize("name", ["hmm", "mlp", "eye"])
def test_a_trained_classifier_scores_without_importing_scikit_learn(name):
    X, y = blobs(3)
    fitted = phonekit.classifier("pool", classifier=name, method="vote").fit(X, y)
    script = (
        "import pickle, sys; fitted, X = pickle.load(sys.stdin.buffer); "
        "print(*fitted.predict(X), 'sklearn' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps((fitted, X)))
    assert said.decode().split() == [*y, "False"]


@pytest.mark.parametrize("name", ["svm", "logistic"])
def test_units_do_not_matter(name):
    X, y = blobs(3)
    scores = [
        phonekit.classifier(name).fit(each, y).log_scores(each)
        for each in (X, X * np.geomspace(1e-3, 1e3, 16))
    ]
    np.testing.assert_allclose(*scores, atol=1e-3)


def test_knn_with_fewer_rows_than_k_lets_all_vote():
    fitted = phonekit.classifier("knn", k=80).fit([[0], [1], [9]], ["a", "a", "b"])
    np.testing.assert_allclose(np.exp(fitted.log_scores([[9]])), [[2.1 / 3.2, 1.1 / 3.2]])
    assert "k = 80" in fitted.summary()["notes"][0]


def test_knn_takes_its_default_k_from_the_size_of_the_classes():
    assert phonekit.classifier("knn").fit(*blobs(5)).summary() == {"k": 3}


def test_the_svm_samples_a_large_set_and_keeps_every_class():
    X, y = blobs(10)
    fitted = phonekit.classifier("svm", max_rows=5).fit(X, y)
    assert len(fitted.classes_) == 10
    assert len(fitted.X_) <= 15
    assert "max_rows" in fitted.summary()["notes"][0]


def test_the_svms_scores_are_scikit_learns_one_against_the_rest():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 5, 200)
    X = rng.normal(size=(200, 3)) + y[:, None]
    ours = phonekit.classifier("svm", scale=False).fit(X, y).log_scores(X)
    np.testing.assert_allclose(ours, SVC(C=3).fit(X, y).decision_function(X), atol=1e-9)
