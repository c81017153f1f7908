"""The forward and Viterbi recursions over many tokens, for chains that skip at most one state."""

import math

import numpy as np

from phonekit import FloatArray, IntArray, kernel


def forward(scores: FloatArray, lengths: IntArray, transitions: FloatArray) -> FloatArray:
    """Return each token's log likelihood under each class's chain: (tokens, classes).

    `scores` is (frames, classes, states), and `transitions` holds each class's log matrix.
    """
    likelihoods = np.full((len(lengths), scores.shape[1]), -np.inf)
    _forward(scores, lengths, transitions, np.empty(scores.shape[1:]), likelihoods)
    return likelihoods


@kernel()
def _forward(
    scores: FloatArray,
    lengths: IntArray,
    transitions: FloatArray,
    alpha: FloatArray,
    likelihoods: FloatArray,
) -> None:
    (classes, states), first = alpha.shape, 0
    for token, length in enumerate(lengths):
        for c in range(classes):
            for j in range(states):
                alpha[c, j] = transitions[c, states, j] + scores[first, c, j]
        for t in range(first + 1, first + length):
            for c in range(classes):
                for j in range(states - 1, -1, -1):  # backwards, so that it can be done in place
                    total = alpha[c, j] + transitions[c, j, j]
                    for i in range(max(j - 2, 0), j):
                        total = _log_add(total, alpha[c, i] + transitions[c, i, j])
                    alpha[c, j] = total + scores[t, c, j]
        for c in range(classes):
            for i in range(states):
                leaving = alpha[c, i] + transitions[c, i, states]
                likelihoods[token, c] = _log_add(likelihoods[token, c], leaving)
        first += length


@kernel()
def viterbi(
    scores: FloatArray, lengths: IntArray, transitions: FloatArray
) -> tuple[IntArray, float]:
    """Return each frame's state on its token's best path, and the sum of the paths' log scores.

    `scores` is (frames, states), and `transitions` is the log matrix of one chain.
    """
    frames, states = scores.shape
    path, sources = np.empty(frames, np.intp), np.empty((lengths.max(), states), np.int8)
    best, first, total = np.empty(states), 0, 0.0
    for length in lengths:
        for j in range(states):
            best[j] = transitions[states, j] + scores[first, j]
        for t in range(1, length):
            for j in range(states - 1, -1, -1):
                source, top = j, best[j] + transitions[j, j]
                for i in range(max(j - 2, 0), j):
                    if best[i] + transitions[i, j] > top:
                        source, top = i, best[i] + transitions[i, j]
                best[j], sources[t, j] = top + scores[first + t, j], source
        for i in range(states):
            best[i] += transitions[i, states]
        state = best.argmax()
        total += best[state]
        for t in range(length - 1, -1, -1):
            path[first + t], state = state, sources[t, state]
        first += length
    return path, total


@kernel(inline="always")
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    if low <= high - 17:  # beyond the precision of the float32 scores; true if both are -inf
        return high
    return high + math.log(np.float32(1) + math.exp(np.float32(low - high)))
