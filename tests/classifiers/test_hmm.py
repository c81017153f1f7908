import itertools
import pickle
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.base import clone

import phonekit
from phonekit import parallel
from phonekit.errors import PhonekitError
from phonekit.kinds.classifier import StateScorer
from phonekit_classifiers.hmm import topology
from phonekit_classifiers.hmm.trellis import forward, viterbi

HMMLEARN = pytest.mark.skipif(not find_spec("hmmlearn"), reason="hmmlearn is not installed")
TRAININGS = ["viterbi", pytest.param("baum-welch", marks=HMMLEARN)]
COVARIANCES = ["full", "diagonal"]


def hmm(**settings):
    return phonekit.classifier("hmm", **settings)


def glides(tokens=60, dimensions=4, seed=0):
    """Tokens that rise or fall through the same values, so that only their order tells."""
    rng = np.random.default_rng(seed)
    lengths, y = rng.integers(4, 14, tokens), np.resize(["rise", "fall"], tokens)
    slopes = np.where(y == "rise", 3, -3)
    ramp = np.concatenate([s * np.linspace(-1, 1, n) for s, n in zip(slopes, lengths, strict=True)])
    return ramp[:, None] + rng.normal(size=(len(ramp), dimensions)), y, lengths


def split(X, lengths):
    return np.split(X, np.cumsum(lengths)[:-1])


def test_three_states_with_one_skip():
    assert topology.left_to_right(3, skip=True).astype(int).tolist() == [
        [1, 1, 1, 0],
        [0, 1, 1, 0],
        [0, 0, 1, 1],
        [1, 0, 0, 0],
    ]


@pytest.mark.parametrize("skip", [True, False])
@pytest.mark.parametrize("states", range(1, 8))
def test_the_shortest_path_is_the_first_that_exists(states, skip):
    allowed = topology.left_to_right(states, skip=skip).astype(int)
    reached, frames = allowed[-1, :-1], 1
    while not reached @ allowed[:-1, -1]:
        reached, frames = reached @ allowed[:-1, :-1], frames + 1
    assert topology.shortest_path(states, skip=skip) == frames


def test_thirds_of_tokens_of_six_one_and_four_frames():
    parts = topology.equal_parts(np.array([6, 1, 4]), 3)
    assert [part.tolist() for part in parts] == [[0, 1, 6, 7], [2, 3, 6, 8, 9], [4, 5, 6, 10]]


def test_forward_and_viterbi_equal_an_enumeration_of_all_paths():
    rng = np.random.default_rng(0)
    allowed, lengths = topology.left_to_right(3, skip=True), np.array([2, 3, 6])
    moves = topology.logarithm(topology.transition_probabilities(rng.random((4, 4)) * 9, allowed))
    scores = rng.normal(size=(11, 3)).astype(np.float32) * 3
    totals, paths, best = [], [], 0.0
    for token in split(scores, lengths):
        each = {
            path: token[range(len(token)), path].sum() + moves[(3, *path), (*path, 3)].sum()
            for path in itertools.product(range(3), repeat=len(token))
        }
        totals.append(logsumexp(list(each.values())))
        paths += max(each, key=each.get)
        best += max(each.values())
    assert forward(scores[:, None], lengths, moves[None])[:, 0] == pytest.approx(totals, abs=1e-5)
    path, score = viterbi(scores, lengths, moves)
    assert (path.tolist(), score) == (paths, pytest.approx(best))


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_state_scores_equal_scipy_far_from_the_origin_and_on_unlike_scales(covariance):
    X, y, lengths = glides()
    X = (X * [1e-3, 1, 30, 1e3] + [1, 500, -3e3, 0]).astype(np.float32)
    fitted = hmm(covariance=covariance, mixtures=3).fit(X, y, lengths)
    assert isinstance(fitted, StateScorer) and fitted.components_.max() > 1
    scores = fitted.state_scores(X)
    for (code, label), state in itertools.product(enumerate(fitted.classes_), range(3)):
        mixture = fitted.model(label).mixtures.take(np.array([state]))
        unit = X.std(axis=0, dtype=float)  # SciPy takes such unlike scales for singular
        square = np.outer(unit, unit) if mixture.full else unit**2
        densities = [
            multivariate_normal(mean / unit, spread / square).logpdf(X / unit) - np.log(unit).sum()
            for mean, spread in zip(mixture.means, mixture.covariances, strict=True)
        ]
        expected = logsumexp(densities, b=mixture.weights[:, None], axis=0)
        assert scores[:, code, state] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("covariance", COVARIANCES)
@HMMLEARN
def test_a_converted_model_scores_the_same_in_hmmlearn(covariance):
    X, y, lengths = glides()
    fitted = hmm(covariance=covariance, frames_per_component=45).fit(X, y, lengths)
    assert np.ptp(fitted.components_, axis=1).any()
    lengths = np.array([1, 2, 3, 20])
    theirs = [
        [model.score(token) for model in fitted.to_hmmlearn().values()]
        for token in split(X[:26], lengths)
    ]
    assert fitted.log_scores(X[:26], lengths) == pytest.approx(np.array(theirs), abs=1e-3)


@pytest.mark.parametrize("training", TRAININGS)
@pytest.mark.parametrize("covariance", COVARIANCES)
def test_training_raises_the_likelihood_and_learns_the_order(covariance, training):
    fitted = hmm(covariance=covariance, training=training, mixtures=2, iterations=2)
    fitted.fit(*glides(40))
    X, y, lengths = glides(seed=1)
    assert (fitted.predict(X, lengths) == y).all()
    assert (np.diff(fitted.summary()["curves"]["log likelihood per frame"]) > 0).all()


@pytest.mark.parametrize("training", TRAININGS)
def test_training_recovers_planted_states_and_durations(training):
    rng = np.random.default_rng(0)
    stays, centres = np.array([0.5, 0.85, 0.7]), np.array([[-4.0, 0], [0, 4], [4, 0]])
    durations = rng.geometric(1 - stays, size=(200, 3))
    X = centres[np.repeat(np.tile(range(3), 200), durations.ravel())]
    X += rng.normal(size=X.shape)
    fitted = hmm(mixtures=1, training=training, shrinkage=1).fit(
        X, ["a"] * 200, durations.sum(axis=1)
    )
    assert fitted.means_ == pytest.approx(centres, abs=0.15)
    assert np.diag(fitted.transitions_[0])[:3] == pytest.approx(stays, abs=0.05)
    assert fitted.covariances_ == pytest.approx(np.array([np.eye(2)] * 3), abs=0.25)


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_training_recovers_a_planted_mixture(covariance):
    rng = np.random.default_rng(0)
    weights, means = [0.5, 0.3, 0.2], np.array([[0.0, 0], [5, 1], [0, 6]])
    spreads = np.array([[[1, 0.6], [0.6, 1]], [[0.5, -0.3], [-0.3, 1]], [[2, 0], [0, 0.5]]])
    if covariance == "diagonal":
        spreads = spreads * np.eye(2)
    X = np.vstack(
        [rng.multivariate_normal(means[k], spreads[k], int(weights[k] * 9000)) for k in range(3)]
    )
    fitted = hmm(mixtures=3, covariance=covariance).fit(X, ["a"] * len(X))
    assert fitted.weights_ == pytest.approx(weights, abs=0.01)
    assert fitted.means_ == pytest.approx(means, abs=0.1)
    expected = spreads if covariance == "full" else np.diagonal(spreads, axis1=1, axis2=2)
    assert fitted.covariances_ == pytest.approx(expected, abs=0.15)


def test_all_24_components_are_fitted_where_there_is_data_and_fewer_elsewhere():
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(3, 24, 24)) * 3
    X = centres[np.tile(np.repeat(range(3), 4), 1520), rng.integers(24, size=1520 * 12)]
    X += rng.normal(size=X.shape)
    y = ["common"] * 1500 + ["rare"] * 20
    fitted = hmm(mixtures=24, covariance="full", iterations=2).fit(X, y, [12] * 1520)
    summary = fitted.summary()
    assert summary["components"] == {"common": [24, 24, 24], "rare": [1, 1, 1]}
    assert "3 of 6" in summary["notes"][0]
    found = fitted.model("common").mixtures.means.reshape(3, 24, 1, 24)
    assert np.linalg.norm(found - centres[:, None], axis=-1).min(axis=1).max() < 1


@pytest.mark.parametrize("training", TRAININGS)
@pytest.mark.parametrize(("states", "skip"), [(1, True), (3, True), (3, False), (6, True)])
def test_a_class_of_one_token_of_one_frame_is_kept(states, skip, training):
    X, y, lengths = glides(10)
    X, y, lengths = np.vstack([X, [[9, -9, 9, -9]]]), [*y, "click"], [*lengths, 1]
    fitted = hmm(states=states, skip=skip, training=training, iterations=2).fit(X, y, lengths)
    assert np.isfinite(fitted.log_scores(X)).all()
    assert fitted.predict(X, lengths)[-1] == "click"


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_constant_frames_and_constant_or_repeated_dimensions(covariance):
    X, y, lengths = glides()
    X = np.vstack([X, np.full((5000, 4), -46.0)])
    X = np.column_stack([X, X[:, 0], np.full(len(X), 0.1)])
    y, lengths = [*y, *["silence"] * 50], [*lengths, *[100] * 50]
    fitted = hmm(covariance=covariance).fit(X, y, lengths)
    assert np.isfinite(fitted.log_scores(X, lengths)).all()
    assert fitted.predict(X, lengths).tolist() == y


def test_single_frames_get_one_state():
    X = np.random.default_rng(0).normal(size=(200, 3)) + np.repeat([[0], [6]], 100, axis=0)
    y = np.repeat([7, 3], 100)
    fitted = hmm().fit(X, y)
    assert fitted.summary()["states"] == 1
    assert (fitted.predict(X) == y).all()


def test_many_dimensions_are_diagonal_unless_told_otherwise():
    X, y, lengths = glides(10, dimensions=768)
    fitted = hmm().fit(X, y, lengths)
    assert fitted.summary()["covariance"] == "diagonal"
    assert (fitted.predict(X, lengths) == y).all()
    with pytest.raises(PhonekitError, match=r"768 dimensions.*cbklt"):
        hmm(covariance="full").fit(X, y, lengths)


def test_the_prior_adds_the_weighted_log_frequency():
    X, _, lengths = glides(8)
    y = ["a"] * 6 + ["b"] * 2
    plain, weighted = (
        hmm(prior_weight=weight).fit(X, y, lengths).log_scores(X, lengths) for weight in (0, 2)
    )
    assert weighted - plain == pytest.approx(np.tile(2 * np.log([0.75, 0.25]), (8, 1)))


def test_scores_do_not_depend_on_jobs_refitting_copying_or_the_batch():
    X, y, lengths = glides(1200)
    X.flags.writeable = False
    with parallel.running(jobs=1):
        fitted = hmm(mixtures=3).fit(X, y, lengths)
    scores = fitted.log_scores(X, lengths)
    other = clone(fitted).fit(*glides(seed=1))
    other.log_scores(X)
    with parallel.running(jobs=2):
        assert (other.fit(X, y, lengths).log_scores(X, lengths) == scores).all()
    loaded = hmm(mixtures=3)
    loaded.set_state(fitted.get_state())
    assert (pickle.loads(pickle.dumps(loaded)).log_scores(X, lengths) == scores).all()
    last = fitted.log_scores(X[-lengths[-1] :], lengths[-1:])
    assert last == pytest.approx(scores[-1:], abs=1e-3)
    assert fitted.log_scores(X[:0]).shape == (0, 2)


def test_bad_input_is_named():
    X, y, lengths = glides()
    with pytest.raises(PhonekitError, match="one label for each token"):
        hmm().fit(X, y)
    with pytest.raises(PhonekitError, match="NaN"):
        hmm().fit(X * np.nan, y, lengths)
    with pytest.raises(PhonekitError, match="4 dimensions, not 2"):
        hmm().fit(X, y, lengths).predict(X[:, :2])


def test_without_hmmlearn_only_baum_welch_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "hmmlearn.hmm", None)
    monkeypatch.delitem(sys.modules, "phonekit_classifiers.hmm.hmmlearn_bridge", raising=False)
    assert len(hmm().fit(*glides(10)).classes_) > 1
    with pytest.raises(PhonekitError, match="pip install hmmlearn"):
        hmm(training="baum-welch").fit(*glides(10))


def test_hmmlearn_is_imported_only_when_used():
    code = "import sys, phonekit; phonekit.classifier('hmm'); sys.exit('hmmlearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
