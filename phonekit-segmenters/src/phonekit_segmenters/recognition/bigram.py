"""A bigram of labels with Witten-Bell smoothing."""

from collections.abc import Iterable, Sequence

import numpy as np

from phonekit import FloatArray


def log_bigram(sequences: Iterable[Sequence[str]], classes: Sequence[str]) -> FloatArray:
    """Return log P(column | row) for the labels: (classes + 1, classes + 1).

    The last row is the start of a sequence, and the last column its end. Each row is mixed with the
    unigram, by one count for each different label seen after it, so no pair is impossible. Labels
    outside `classes` are passed over.
    """
    codes, edge = {label: code for code, label in enumerate(classes)}, len(classes)
    counts = np.zeros((edge + 1, edge + 1))
    for labels in sequences:
        path = [edge, *(codes[label] for label in labels if label in codes), edge]
        np.add.at(counts, (path[:-1], path[1:]), 1)
    unigram = counts.sum(axis=0) + 1
    followers = np.maximum(np.count_nonzero(counts, axis=1), 1)
    counts += np.outer(followers, unigram / unigram.sum())
    return np.asarray(np.log(counts / counts.sum(axis=1, keepdims=True)))
