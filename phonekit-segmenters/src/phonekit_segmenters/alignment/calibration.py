"""A boundary's confidence as the share of such boundaries that are right."""

from collections.abc import Sequence
from itertools import pairwise
from math import exp, log

from phonekit_segmenters.alignment.segment import NO_WORD, Segment

# A logistic regression on TIMIT's dr1 to dr3, clean and at 10 dB, and VoxAngeles's a to e.
_INTERCEPT, _POSTERIOR, _SCORE = -0.63, 0.55, 0.5
_SPEECH_END, _SPEECH_START, _FROM_SPELLING = -1.15, -0.65, -0.85
_SUREST = 0.999


def calibrate(segments: Sequence[Segment]) -> None:
    """Turn the posterior that each boundary has from the second pass into its confidence.

    A posterior is too sure, for it takes the models to be right. They are least so at pauses,
    beside phones that score poorly, and where a dictionary supplied the phones.
    """
    for before, after in pairwise(segments):
        if not after.fixed:
            posterior = min(max(after.confidence, 1 - _SUREST), _SUREST)
            logit = _INTERCEPT + _POSTERIOR * log(posterior / (1 - posterior))
            logit += _SCORE * min(before.score, after.score)
            if not after.is_phone:
                logit += _SPEECH_END
            if not before.is_phone:
                logit += _SPEECH_START
            if before.word != NO_WORD or after.word != NO_WORD:
                logit += _FROM_SPELLING
            after.confidence = 1 / (1 + exp(-logit))
