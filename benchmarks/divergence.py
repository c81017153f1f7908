"""The divergence test, GLR, the perceptron and the word lattice, from samples in memory."""

import harness  # isort: skip

import warnings
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import phonekit
from phonekit.recipe.variants import read_recipe
from phonekit_app.corpus.settings import CorpusSettings
from speech import RATE, sentences


def change_tests():
    recordings = [phonekit.Audio(samples, RATE) for samples, _ in sentences()[:20]]
    for what, name, settings, goal in [
        ("Divergence, order 16, both passes, refitted at every sample", "divergence", {}, 160),
        ("Divergence, order 16, refitted every 1 ms", "divergence", {"refit_ms": 1}, None),
        ("Divergence, order 2", "divergence", {"order": 2}, None),
        ("GLR, order 16", "glr", {}, None),
    ]:
        against_real_time(what, phonekit.segmenter(name, **settings), recordings, goal)


def perceptron():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(10_000, 200)).astype(np.float32), random.integers(40, size=10_000)
    ours = phonekit.classifier("mlp", epochs=5)
    theirs = MLPClassifier((256,), batch_size=128, max_iter=5)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        times = [harness.best(lambda each=each: each.fit(X, y)) for each in (ours, theirs)]
    what = "MLP 200:256:40 with dropout: 5 epochs of 10,000 rows"
    harness.report(what, times[0], "scikit-learn, without dropout", times[1], goal=2)


def lattice():
    variant = read_recipe("word-lattice/an4-digits").variants[0]
    corpus = CorpusSettings().read(harness.data() / "an4-digits")
    strings = [replace(each, audio=each.audio.at(8000).loaded()) for each in corpus.utterances]
    system = variant.system.build().fit(strings[30:])
    against_real_time("Word lattice, 8 kHz", system, [each.audio for each in strings[:30]])


def against_real_time(what, segmenter, recordings, goal=None):
    seconds = harness.best(lambda: [segmenter(audio) for audio in recordings])
    harness.report(what, seconds, "the audio", sum(each.duration for each in recordings), goal=goal)


if __name__ == "__main__":
    change_tests()
    perceptron()
    lattice()
