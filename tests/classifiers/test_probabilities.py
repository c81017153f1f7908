import numpy as np
import pytest

import phonekit

NAMES = ["knn", "svm", "logistic", "src", "eye", "mlp", "hmm", "pool"]
SETTINGS = {"pool": {"classifier": "svm", "method": "mean"}, "svm": {"max_rows": 300}}
CENTRES = 3 + 1.5 * np.eye(4)


def overlapping(seed, count=400):
    random = np.random.default_rng(seed)
    y = random.integers(4, size=count)
    return CENTRES[y] + random.normal(size=(count, 4)), y


@pytest.mark.parametrize("name", NAMES)
def test_a_probability_means_what_it_says(name):
    classifier = phonekit.classifier(name, **SETTINGS.get(name, {})).fit(*overlapping(0))
    X, y = overlapping(1, 2000)
    found = classifier.predict_proba(X)
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    assert (found.argmax(axis=1) == classifier.predict(X)).all()
    sureness, right = found.max(axis=1), found.argmax(axis=1) == y
    assert sureness.mean() == pytest.approx(right.mean(), abs=0.08)
    doubtful, sure = np.array_split(right[np.argsort(sureness)], 2)
    assert sure.mean() > doubtful.mean() + 0.1


def test_a_long_token_does_not_make_the_hmm_certain():
    hmm = phonekit.classifier("hmm").fit(*overlapping(0))
    frame = np.array([[3.9, 3.6, 3, 3]])
    held = hmm.predict_proba(frame.repeat(50, axis=0), [50])
    np.testing.assert_allclose(held, hmm.predict_proba(frame), atol=0.02)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_data_frames_give_what_arrays_do_and_their_columns_are_checked(name):
    pandas = pytest.importorskip("pandas")
    X, y = overlapping(0, 320)
    table = pandas.DataFrame(X, columns=["f1", "f2", "f3", "f4"], index=range(320, 0, -1))
    labels = pandas.Series(np.array(list("aeiu"))[y], index=table.index, dtype="category")
    from_table = phonekit.classifier(name, **SETTINGS.get(name, {})).fit(table, labels)
    from_arrays = phonekit.classifier(name, **SETTINGS.get(name, {})).fit(
        X, np.array(labels, dtype=str)
    )
    assert from_table.predict(table).tolist() == from_arrays.predict(X).tolist()
    expected = from_arrays.predict_proba(X)
    np.testing.assert_allclose(from_table.predict_proba(table), expected, atol=1e-3)
    with pytest.raises(ValueError, match="same order"):
        from_table.predict(table[["f2", "f1", "f3", "f4"]])
