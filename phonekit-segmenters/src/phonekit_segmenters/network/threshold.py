"""Choosing the peak picker's threshold on training speech that the network has not seen."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from phonekit.data.arrays import FloatArray
from phonekit.data.utterance import Utterance
from phonekit_segmenters.metrics.boundaries import detection_scores
from phonekit_segmenters.metrics.matching import match
from phonekit_segmenters.moving import correlate, gaussian
from phonekit_segmenters.network.examples import pieces
from phonekit_segmenters.peaks import Peaks

_THRESHOLDS = np.arange(4, 70) / 100
_SMOOTHING = gaussian(4.0)  # a few hundred boundaries give a ragged score with a chance maximum
_TOLERANCE = 0.02
_ENOUGH_HELD_OUT = 200  # pieces; more would add nothing to one number


def hold_out(
    utterances: Sequence[Utterance], *, share: float, rng: Generator
) -> tuple[list[Utterance], list[Utterance]]:
    """Pieces with boundaries to train on, and others held out: none if there is only one.

    A corpus step's copies of an utterance, whose ids go on after an @, stay together.
    """
    groups: dict[tuple[str, int], list[Utterance]] = {}
    for utterance in utterances:
        for index, piece in enumerate(pieces(utterance)):
            if len(piece.tier.boundaries):
                groups.setdefault((utterance.id.partition("@")[0], index), []).append(piece)
    keys = sorted(groups)
    rng.shuffle(keys)
    count = min(max(round(share * len(keys)), 1), len(keys) - 1, _ENOUGH_HELD_OUT)
    kept = [piece for key in keys[count:] for piece in groups[key]]
    return kept, [groups[key][0] for key in keys[:count]]


def best_threshold(references: Sequence[FloatArray], peaks: Sequence[Peaks]) -> tuple[float, float]:
    """The threshold with the best sum of F1 and R-value at ±20 ms, and its F1."""
    wanted, scores = sum(map(len, references)), []
    for threshold in _THRESHOLDS:
        found = [each.above(threshold).times for each in peaks]
        pairs = zip(references, found, strict=True)
        hits = sum(len(match(*pair, tolerance=_TOLERANCE)[0]) for pair in pairs)
        count = sum(map(len, found))
        scores.append(detection_scores(hits / max(count, 1), hits / wanted, count / wanted - 1))
    best = correlate(np.array([s["f1"] + s["r_value"] for s in scores]), _SMOOTHING).argmax()
    return float(_THRESHOLDS[best]), scores[best]["f1"]
