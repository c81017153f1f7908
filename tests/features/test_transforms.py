import numpy as np
import pytest
import python_speech_features as psf
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from phonekit import feature
from phonekit.data.frames import Frames, Grid
from phonekit.errors import PhonekitError
from phonekit_features.transforms.cbklt import part_classes


def applied(step, values):
    values = np.asarray(values, dtype=np.float32)
    return step(Frames(values, Grid(len(values), 0.01, 0.02, 0.01))).values


def fitted(name, values, labels=None, **settings):
    step = feature(name, **settings)
    step.fit(np.asarray(values, dtype=np.float32), labels)
    return step


@pytest.fixture(scope="module")
def classes():
    """Five classes of unequal size in eight correlated dimensions, more rows than one block."""
    random = np.random.default_rng(0)
    labels = random.choice(5, 9000, p=[0.4, 0.3, 0.15, 0.1, 0.05])
    means = random.normal(size=(5, 8)) * 0.5 ** np.arange(8) * 3
    values = (means[labels] + random.normal(size=(9000, 8))) @ random.normal(size=(8, 8)) + 20
    return values, np.array(list("abcde"))[labels]


@pytest.mark.parametrize("count", [1, 2, 30])
@pytest.mark.parametrize("width", [1, 2, 4])
def test_deltas_equal_python_speech_features(count, width):
    values = np.random.default_rng(0).normal(size=(count, 3))
    velocity = psf.delta(values, width)
    expected = np.hstack([values, velocity, psf.delta(velocity, width)])
    step = feature("deltas", order=2, width=width)
    np.testing.assert_allclose(applied(step, values), expected, atol=1e-6)


def test_each_derivative_may_have_its_own_width():
    values = np.random.default_rng(0).normal(size=(20, 3))
    ours = applied(feature("deltas", order=2, width=[2, 1]), values)
    np.testing.assert_allclose(ours[:, 6:], psf.delta(psf.delta(values, 2), 1), atol=1e-6)


def test_cbklts_parts_are_the_thirds_of_each_run():
    labels = np.array([*"aaaaaa", *"b", *"aa"])
    assert part_classes(labels, parts=3).tolist() == [0, 0, 1, 1, 2, 2, 4, 0, 2]


def test_context_lists_the_neighbours_in_time_order():
    values = applied(feature("context", frames=1, step=2), [[1, -1], [2, -2], [3, -3], [4, -4]])
    assert values[:, ::2].tolist() == [[1, 1, 3], [1, 2, 4], [1, 3, 4], [2, 4, 4]]
    assert np.array_equal(values[:, 1::2], -values[:, ::2])


def test_cms_removes_each_recordings_mean():
    assert applied(feature("cms"), [[1, 7], [5, 7]]).tolist() == [[-2, 0], [2, 0]]
    assert applied(feature("cms", variance=True), [[1, 7], [5, 7]]).tolist() == [[-1, 0], [1, 0]]


@pytest.mark.parametrize(
    ("name", "oracle"), [("standardise", StandardScaler), ("min-max", MinMaxScaler)]
)
def test_scalers_equal_scikit_learn_also_on_a_constant(name, oracle, classes):
    train = np.column_stack([classes[0], np.full(9000, -46.1)])
    test = train[:50] * 1.5
    expected = oracle().fit(train).transform(test)
    np.testing.assert_allclose(applied(fitted(name, train), test), expected, atol=1e-4)


def test_unity_variance_is_one_factor_set_by_the_widest_dimension():
    step = fitted("unity-variance", [[0, 10], [2, 18]])
    assert applied(step, [[2, 8]]).tolist() == [[0.5, 2]]


@pytest.mark.parametrize("name", ["standardise", "min-max", "unity-variance", "cbklt"])
def test_a_learned_step_says_that_it_needs_a_fit(name):
    assert feature(name).learns
    with pytest.raises(PhonekitError, match="learns from training data"):
        applied(feature(name), [[1.0]])


def test_cbklt_equals_scikit_learns_lda_up_to_sign(classes):
    values, labels = classes
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(values, labels).transform(values)
    expected = (expected - expected.mean(axis=0))[:, :3]
    ours = applied(fitted("cbklt", values, labels, dimensions=3), values)
    np.testing.assert_allclose(ours * np.sign((ours * expected).sum(axis=0)), expected, atol=2e-3)


def test_cbklts_threshold_keeps_the_fewest_dimensions_that_reach_it(classes):
    shares = LinearDiscriminantAnalysis(solver="eigen").fit(*classes).explained_variance_ratio_
    reached = shares[:2].sum()
    for threshold, count in [(reached - 1e-4, 2), (reached + 1e-4, 3), (1, 4)]:
        assert fitted("cbklt", *classes, threshold=threshold).summary()["dimensions"] == count


def test_cbklt_says_when_the_classes_give_fewer_dimensions(classes):
    summary = fitted("cbklt", *classes, dimensions=24).summary()
    assert summary["dimensions"] == 4
    assert "kept 4 dimensions, not 24" in summary["notes"][0]


def test_cbklt_ignores_units_and_constant_or_repeated_columns(classes):
    values, labels = classes
    padded = np.column_stack([values * 10.0 ** np.arange(-4, 4), values[:, 0], np.full(9000, 0.1)])
    ours = applied(fitted("cbklt", padded, labels, dimensions=3), padded)
    expected = applied(fitted("cbklt", values, labels, dimensions=3), values)
    np.testing.assert_allclose(np.abs(ours), np.abs(expected), atol=5e-3)


def test_cbklt_refuses_a_single_class(classes):
    with pytest.raises(PhonekitError, match="two or more classes"):
        fitted("cbklt", classes[0], np.full(9000, "a"))
