"""Choosing the peak picker's threshold on training speech that the network has not seen."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from phonekit import FloatArray, Utterance
from phonekit_segmenters.boundaries.moving import correlate, gaussian
from phonekit_segmenters.boundaries.peaks import Peaks
from phonekit_segmenters.boundaries.thresholds import threshold_scores
from phonekit_segmenters.network.examples import pieces

_THRESHOLDS = np.arange(4, 70) / 100
_SMOOTHING = gaussian(4.0)  # a few hundred boundaries give a ragged score with a chance maximum
_TOLERANCE = 0.02
_ENOUGH_HELD_OUT = 200  # pieces; more would add nothing to one number


def hold_out(
    utterances: Sequence[Utterance], *, share: float, rng: Generator
) -> tuple[list[Utterance], list[Utterance]]:
    """Pieces with boundaries to train on, and others held out: none if there is only one.

    A corpus step's copies of an utterance stay together.
    """
    groups: dict[tuple[str, int], list[Utterance]] = {}
    for utterance in utterances:
        for index, piece in enumerate(pieces(utterance)):
            if len(piece.tier.boundaries):
                groups.setdefault((utterance.original_id, index), []).append(piece)
    keys = sorted(groups)
    rng.shuffle(keys)
    count = min(max(round(share * len(keys)), 1), len(keys) - 1, _ENOUGH_HELD_OUT)
    kept = [piece for key in keys[count:] for piece in groups[key]]
    return kept, [groups[key][0] for key in keys[:count]]


def best_threshold(references: Sequence[FloatArray], peaks: Sequence[Peaks]) -> tuple[float, float]:
    """The threshold with the best sum of F1 and R-value at ±20 ms, and its F1."""
    scores = threshold_scores(references, peaks, thresholds=_THRESHOLDS, tolerance=_TOLERANCE)
    best = correlate(np.array([s["f1"] + s["r_value"] for s in scores]), _SMOOTHING).argmax()
    return float(_THRESHOLDS[best]), scores[best]["f1"]
