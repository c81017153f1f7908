import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import phonekit
from phonekit.errors import PhonekitError
from phonekit_app.report.style import figure_style
from phonekit_classifiers.eye.envelopes import masks_up_to
from phonekit_classifiers.eye.figures import Characters


def noisy(bands=6):
    """Unequal classes, which differ less in each band than in the one before."""
    random, y = np.random.default_rng(0), np.repeat([0, 1, 2], [150, 100, 50])
    return random.normal(y[:, None] * np.linspace(2, 0, bands), 1 + y[:, None] / 4), y


def test_envelopes_by_hand():
    # a: 1 ± 1 and 10 ± 2.   b: 3 ± 2 and 20 ± 1.
    X, y = [[0, 8], [2, 12], [1, 19], [5, 21]], list("aabb")
    points = [[2, 12], [2.1, 12], [1.5, 20], [9, 9]]

    def accepts(**settings):
        return phonekit.classifier("eye", **settings).fit(X, y).accepts(points).tolist()

    assert accepts() == [[1, 0], [0, 0], [0, 1], [0, 0]]
    assert accepts(bands=[1]) == [[1, 1], [0, 1], [1, 1], [0, 0]]
    assert accepts(width=2) == [[1, 0], [1, 0], [0, 1], [0, 0]]


def test_the_choice_is_naive_bayes():
    X, y = noisy()
    ours = phonekit.classifier("eye", bands=[2, 5]).fit(X, y).log_scores(X)
    oracle = GaussianNB(var_smoothing=0).fit(X[:, [1, 4]], y)
    assert np.ptp(ours - oracle.predict_joint_log_proba(X[:, [1, 4]])) < 1e-9


def test_the_papers_42_masks():
    numbers = masks_up_to(6, off=3) @ 2 ** np.arange(6)
    assert sorted(numbers) == [n for n in range(64) if f"{n:06b}".count("0") <= 3]
    assert len(numbers) == 42


def test_the_search_equals_fitting_each_mask_in_turn():
    X, y = noisy(4)
    own, expected = np.eye(3, dtype=bool)[y], []
    for mask in masks_up_to(4, off=2):
        one = phonekit.classifier("eye", bands=(np.flatnonzero(mask) + 1).tolist()).fit(X, y)
        inside = one.accepts(X)
        rows = np.c_[inside[own], (inside & ~own).sum(axis=1) / 2, one.predict(X) == y]
        expected.append(np.mean([rows[y == label].mean(axis=0) for label in range(3)], axis=0))
    merits = {"acceptance": [1, 0, 0], "margin": [1, -1, 0], "accuracy": [0, 0, 1]}
    for criterion, weights in merits.items():
        eye = phonekit.classifier("eye", max_off=2, criterion=criterion).fit(X, y)
        np.testing.assert_allclose(eye.mask_scores_, expected)
        assert (eye.mask_ == eye.masks_[np.argmax(np.dot(expected, weights))]).all()


def test_many_bands_narrow_the_search_and_say_so():
    summary = phonekit.classifier("eye", max_off=3).fit(*noisy(39)).summary()
    assert len(summary["bands"]) >= 38
    assert "at most 1 off" in summary["notes"][0]


def test_a_band_that_the_features_lack():
    with pytest.raises(PhonekitError, match="band 7, but the features have 6"):
        phonekit.classifier("eye", bands=[7]).fit(*noisy())


def test_the_pictures_of_a_run():
    small = {"split": {"fraction": 0.25, "max_train": 12, "max_test": 3}, "variants": None}
    results = phonekit.run("graphical-characters", overrides=small, jobs=1)
    with figure_style():
        sheet, row, search = (figure.axes[0] for _, figure in Characters().draw(results))
    assert [text.get_text() for text in sheet.texts] == results.system.classes.tolist()
    spoken = [label or "(empty)" for label in results.predictions[0].utterance.tier.labels]
    assert [text.get_text() for text in row.texts[:5]] == spoken[:5]
    assert [len(line.get_ydata()) for line in search.lines] == [42] * 3
    results.system.classifier = phonekit.classifier("knn")
    assert not list(Characters().draw(results))


def test_the_eye_model_on_one_real_speaker(data):
    results = phonekit.run("graphical-characters", corpus=data / "arctic-bdl", jobs=1)
    three, six = results.rows
    assert len(three.summaries[0]["eye"]["bands"]) == 3
    assert three.metrics["acceptance"] >= 0.42
    assert six.metrics["accuracy"] >= 0.17
