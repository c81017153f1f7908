"""GMM-HMMs at 24 full-covariance components in 24 dimensions, beside hmmlearn and scikit-learn."""

import harness  # isort: skip

import copy
import logging

import numpy as np
from hmmlearn.hmm import GMMHMM
from sklearn.mixture import GaussianMixture

import phonekit
from phonekit import parallel
from phonekit_classifiers.hmm.em import MixtureEstimator
from phonekit_classifiers.hmm.phone_model import viterbi_step
from phonekit_segmenters.alignment.graph import phone_loop
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.metrics.error_rate import edits

STATES, COMPONENTS, DIMENSIONS, CLASSES = 3, 24, 24, 39
TOKEN_FRAMES = 9  # about a phone's
TOKENS = 2000


def planted_tokens(random):
    centres = random.normal(size=(STATES, COMPONENTS, DIMENSIONS))
    states = np.tile(np.arange(TOKEN_FRAMES) * STATES // TOKEN_FRAMES, TOKENS)
    X = centres[states, random.integers(COMPONENTS, size=len(states))]
    return (X + random.normal(size=X.shape)).astype(np.float32), np.full(TOKENS, TOKEN_FRAMES)


def as_many_classes(fitted):
    """One fitted model as each of a phone set's, which takes as long to score as distinct ones."""
    state = {
        name: np.concatenate([value] * CLASSES)
        for name, value in fitted.get_state().items()
        if isinstance(value, np.ndarray)
    }
    repeated = phonekit.classifier("hmm")
    repeated.set_state(state | {"classes_": np.arange(CLASSES)})
    return repeated


def plain_hmmlearn(converted):
    """hmmlearn's own class with the same Gaussians, so that none of our code is timed with it."""
    peer = GMMHMM(STATES, COMPONENTS, covariance_type="full", init_params="", n_iter=1)
    for name in ("startprob_", "weights_", "means_", "covars_"):
        setattr(peer, name, getattr(converted, name)[:-1])  # without our end state
    inner = converted.transmat_[:-1, :-1]
    peer.transmat_, peer.n_features = inner / inner.sum(axis=1)[:, None], peer.means_.shape[2]
    return peer


def scikit_learn_mixtures(peer):
    for weights, means, covariances in zip(peer.weights_, peer.means_, peer.covars_, strict=True):
        mixture = GaussianMixture(COMPONENTS)
        mixture.weights_, mixture.means_ = weights, means
        mixture.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(covariances)).mT.copy()
        yield mixture


def scoring(fitted, peer, X, lengths):
    frames, many = 400 * TOKEN_FRAMES, as_many_classes(fitted)
    ours = harness.best(lambda: many.log_scores(X[:frames], lengths[:400])) / frames / CLASSES
    what = "HMM scoring, per frame and model"
    theirs = harness.best(lambda: peer.score(X[:TOKEN_FRAMES])) / TOKEN_FRAMES
    harness.report(what, ours, "hmmlearn's score per token", theirs, goal=500)

    mixtures = list(scikit_learn_mixtures(peer))
    densities = np.column_stack([mixture.score_samples(X[:frames]) for mixture in mixtures])
    np.testing.assert_allclose(many.state_scores(X[:frames])[:, 0], densities, atol=1e-3)
    theirs = harness.best(lambda: [mixture.score_samples(X[:frames]) for mixture in mixtures])
    harness.report(what, ours, "scikit-learn's score_samples", theirs / frames, goal=5)


def training(fitted, peer, X, lengths):
    model, estimator = fitted.model(0), MixtureEstimator(COMPONENTS, True, 100, 144.0, 0)
    assert (viterbi_step(model, X, lengths, estimator)[0].mixtures.sizes == COMPONENTS).all()

    ours = harness.best(lambda: viterbi_step(fitted.model(0), X, lengths, estimator))

    def iteration():
        # What `fit` repeats, without the k-means that it runs first.
        other = copy.deepcopy(peer)
        other._check()
        other._do_mstep(other._do_estep(X[: 100 * TOKEN_FRAMES], lengths[:100])[0])

    theirs = harness.best(iteration, warm_up=False) / (100 * TOKEN_FRAMES)
    what = "HMM training iteration, per frame"
    harness.report(what, ours / len(X), "hmmlearn's GMMHMM", theirs, goal=200)


def recognition(fitted, random):
    scores = random.normal(size=(3000, CLASSES * STATES)).astype(np.float32) * 5
    transitions = as_many_classes(fitted).log_transitions()
    grammar = 3 * np.log(random.dirichlet(np.ones(CLASSES + 1), CLASSES + 1))
    ours = harness.best(lambda: best_path(phone_loop(transitions, grammar), [scores]))
    harness.report("Phone-loop search, 39 phones", ours, "the audio", 30.0)

    labels = random.integers(CLASSES, size=100_000)
    guesses = np.where(random.random(len(labels)) < 0.3, labels[::-1], labels)
    pair = labels.astype(str).tolist(), guesses.astype(str).tolist()
    harness.report(
        "Error rate of 100,000 labels", harness.best(lambda: edits(*pair), warm_up=False)
    )


def main():
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    random = np.random.default_rng(0)
    X, lengths = planted_tokens(random)
    with parallel.running(jobs=1):
        fitted = phonekit.classifier("hmm", mixtures=COMPONENTS, frames_per_component=100)
        fitted.fit(X, np.zeros(TOKENS, dtype=int), lengths)
        assert (fitted.components_ == COMPONENTS).all()
        peer = plain_hmmlearn(fitted.to_hmmlearn()[0])
        scoring(fitted, peer, X, lengths)
        training(fitted, peer, X, lengths)
        recognition(fitted, random)


if __name__ == "__main__":
    main()
