from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, recall_score

from phonekit.kinds.items import Spans
from phonekit.kinds.metric import Decisions
from phonekit_classifiers.metrics.confusion import Confusion


def decisions(truth, guesses, classes):
    times, classes = np.arange(len(truth), dtype=float), np.array(list(classes))
    scores = (np.array(list(guesses), dtype=str)[:, None] == classes).astype(float)
    return Decisions(Spans(times, times + 1, np.array(list(truth), dtype=str)), classes, scores)


def test_summed_counts_equal_scikit_learn():
    """`d` was never trained on, and `c` is predicted but never true."""
    metric, counts = Confusion(), Counter()
    for truth, guesses in [("aaab", "abac"), ("", ""), ("bdb", "bab")]:
        counts.update(metric.count(decisions(truth, guesses, "abc")))
    truth, guesses = list("aaabbdb"), list("abacbab")
    details = metric.details(counts)
    assert details["confusion"] == {
        "labels": list("abcd"),
        "counts": confusion_matrix(truth, guesses).tolist(),
    }
    assert details["per_label"] == {"recall": {"a": 2 / 3, "b": 2 / 3, "d": 0}}
    expected = recall_score(truth, guesses, labels=list("abd"), average="macro")
    assert metric.values(counts) == {"mean_recall": pytest.approx(expected)}


def test_nothing_counted():
    assert Confusion().values(Counter()) == {"mean_recall": 0}
