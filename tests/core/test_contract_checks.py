"""Each clause of `phonekit.testing` catches a component that is broken in just that way."""

import re
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

import phonekit
from phonekit import PhonekitError, PluginError, Tier
from phonekit.testing import check_classifier, check_feature, check_metric, check_segmenter


class Power(phonekit.Framewise):
    def measure(self, windows, rate):
        return (windows**2).mean(axis=1, keepdims=True)


class NoFloor(Power):
    def measure(self, windows, rate):
        return np.log(super().measure(windows.astype(float), rate))


class OneRate(Power):
    def measure(self, windows, rate):
        return super().measure(windows @ np.eye(400), rate)


class Late(Power):
    def measure(self, windows, rate):
        return np.roll(super().measure(windows, rate), 20)


class SecretlyGlobal(Power):
    def measure(self, windows, rate):
        power = super().measure(windows, rate)
        return power - power.mean()


class Unseeded(phonekit.SignalStep):
    def compute(self, chunk):
        return chunk.samples + 1e-7 * np.random.default_rng().random(chunk.length)


class InPlace(phonekit.SignalStep):
    def compute(self, chunk):
        return np.negative(chunk.samples, out=chunk.samples)


class Locked(Power):
    def __init__(self):
        super().__init__()
        self._lock = threading.Lock()


class Gradient(phonekit.Transform):
    def compute(self, chunk):
        return np.gradient(chunk.values, axis=0)


class Unsaved(phonekit.Transform):
    mean = 0

    def fit(self, values, labels):
        self.mean = values.mean(axis=0)

    def compute(self, chunk):
        return chunk.values - self.mean


class Means(phonekit.Classifier):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def log_scores(self, X):
        return -((X[:, None] - self.means_) ** 2).sum(axis=2)


class UpsideDown(Means):
    def log_scores(self, X):
        return -super().log_scores(X)


class BatchScaled(Means):
    def log_scores(self, X):
        return super().log_scores(X) / len(X)


class Remembers(Means):
    rows_ = 0

    def fit(self, X, y):
        self.rows_ += len(X)
        return super().fit(X, y)

    def log_scores(self, X):
        return super().log_scores(X) * self.rows_


class NeedsTwo(Means):
    def fit(self, X, y):
        super().fit(X, y).means_ += np.array([[0 * X[y == c][1, 0]] for c in self.classes_])
        return self


class Halves(phonekit.Segmenter):
    def segment(self, audio):
        return Tier.from_boundaries([audio.duration / 2], audio.duration)


class AssumesRate(phonekit.Segmenter):
    def segment(self, audio):
        return Tier.from_boundaries([], audio.length / 16000)


class Overconfident(Halves):
    def segment(self, audio):
        return replace(super().segment(audio), confidences=np.array([2.0]))


class Surplus(phonekit.TierMetric):
    def count(self, reference, predicted):
        return {"off": abs(len(reference) - len(predicted)), "all": len(reference)}

    def values(self, counts):
        return {"surplus": counts["off"] / max(counts["all"], 1)}


class Divides(Surplus):
    def values(self, counts):
        return {"match": 1 - counts["off"] / counts["all"]}


class FirstBoundary(Surplus):
    lower_is_better = frozenset({"surplus"})

    def count(self, reference, predicted):
        return {"off": abs(reference.boundaries[0] - predicted.boundaries[0])}


BROKEN = [
    (check_feature, NoFloor, "silence"),
    (check_feature, OneRate, "rates"),
    (check_feature, Late, "frame_times long_input"),
    (check_feature, SecretlyGlobal, "long_input"),
    (check_feature, Unseeded, "determinism"),
    (check_feature, InPlace, "ordinary_input"),
    (check_feature, Gradient, "short_input"),
    (check_feature, Unsaved, "saving"),
    (check_feature, Locked, "workers"),
    (check_classifier, UpsideDown, "learning"),
    (check_classifier, BatchScaled, "batches"),
    (check_classifier, Remembers, "refit"),
    (check_classifier, NeedsTwo, "rare_class"),
    (check_segmenter, Halves, "silence"),
    (check_segmenter, AssumesRate, "rates"),
    (check_segmenter, Overconfident, "ordinary_input"),
    (check_metric, Surplus, "direction"),
    (check_metric, Divides, "nothing_counted"),
    (check_metric, FirstBoundary, "edge_cases"),
]


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize(("check", "cls", "clauses"), BROKEN, ids=[x[1].__name__ for x in BROKEN])
def test_a_fault_breaks_its_own_clause_and_no_other(check, cls, clauses):
    with pytest.raises(PluginError, match=cls.__name__) as caught:
        check(cls)
    assert re.findall(r"^- (\w+):", str(caught.value), re.MULTILINE) == clauses.split()


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
def test_sound_components_pass_however_they_are_given():
    check_feature(Power(hop_ms=5))
    check_classifier(Means)
    check_classifier(NearestCentroid())
    check_segmenter(Halves, skip=["silence"])


def test_a_misspelt_clause_is_not_skipped_in_silence():
    with pytest.raises(PhonekitError, match="Did you mean 'silence'"):
        check_segmenter(Halves, skip=["silent"])
