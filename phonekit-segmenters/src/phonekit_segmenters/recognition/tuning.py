"""Choosing the bigram's weight and the insertion penalty on speech that was not trained on."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from phonekit import parallel
from phonekit.data.arrays import FloatArray
from phonekit.data.utterance import Utterance

_HELD_OUT_SHARE = 0.25
_HELD_OUT_SECONDS = 300.0  # enough for two numbers, and it bounds the scores held in memory
_WEIGHTS = 2.0 ** np.arange(-6, 10)  # classifiers' scores come on any scale
_NEARBY = 2.0 ** np.linspace(-1.5, 0.5, 5)
_PENALTIES = np.arange(-3.0, 4.0)
_AS_GOOD = 1.02  # times the least error
_USUAL_PENALTY = -1.0  # the bigram itself charges for every label


def hold_out(utterances: Sequence[Utterance]) -> tuple[list[Utterance], list[Utterance]]:
    """Utterances to train on and others to tune on, apart by speaker if there are several.

    The first list is empty if all is one recording.
    """
    by_speaker = len({each.speaker for each in utterances}) > 1
    groups: dict[str, list[Utterance]] = {}
    for each in utterances:
        recording = each.id.partition("@")[0]  # its copies and excerpts stay with it
        groups.setdefault((by_speaker and each.speaker) or recording, []).append(each)
    names = sorted(groups)
    shuffled = [groups[names[i]] for i in np.random.default_rng(0).permutation(len(names))]
    seconds = np.cumsum([sum(each.audio.duration for each in group) for group in shuffled])
    wanted = min(_HELD_OUT_SHARE * seconds[-1], _HELD_OUT_SECONDS)
    count = max(int(np.searchsorted(seconds, wanted, side="right")), 1)
    held, left = [], _HELD_OUT_SECONDS
    for each in (each for group in shuffled[:count] for each in group):
        if left >= 1:
            held.append(each if each.audio.duration <= left else each.excerpt(0, left))
        left -= each.audio.duration
    return [each for group in shuffled[count:] for each in group], held


def best_weights(
    error: Callable[[float, float], float], *, weight: float | None, penalty: float | None
) -> tuple[float, float]:
    """The weight and penalty with the least `error`. One that is given stays as it is."""

    def near_best(weights: Iterable[float], penalties: Iterable[float]) -> FloatArray:
        points = list(product(weights, penalties))
        errors = np.array(parallel.in_threads(lambda point: error(*point), points))
        return np.asarray(np.array(points)[errors <= errors.min() * _AS_GOOD])

    if weight is None:
        # All small weights are alike, so the largest good one is what tells the scale.
        rough = near_best(_WEIGHTS, [_USUAL_PENALTY if penalty is None else penalty])[:, 0].max()
        weights = rough * _NEARBY
    else:
        weights = [weight]
    good = near_best(weights, _PENALTIES if penalty is None else [penalty])
    # The floor of the valley is flat and noisy: take its middle.
    distances = np.abs(np.log2(good[:, :1] / good[:, 0])) + np.abs(good[:, 1:] - good[:, 1])
    chosen = good[distances.sum(axis=1).argmin()]
    return float(chosen[0]), float(chosen[1])
