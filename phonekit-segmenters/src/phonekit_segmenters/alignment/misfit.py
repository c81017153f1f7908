"""Signs that a transcript is not what was said.

Every transcript can be aligned to every recording, so the result is checked afterwards, a
sentence's worth of phones at a time. A limit is wider for fewer phones, whose mean is less sure.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from phonekit import BoolArray, FloatArray, Tier
from phonekit_segmenters.alignment.evidence import Evidence
from phonekit_segmenters.alignment.expectations import MANNERS, expected_seconds, level_scores
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.phonetics.traits import PAUSE, UNKNOWN, Sound

_PASSAGE_PHONES = 40
_PROBES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # where each phone is listened to
# Each limit is the first number plus the second over the root of the number of phones.
_MODEL_LIMIT = (0.1, 0.9)
_LEVEL_LIMIT = (0.3, 1.2)
_DURATION_LIMIT = (0.33, 0.7)
_SELF_TAUGHT_TOKENS = 400
_FASTEST = 0.45  # of the usual durations
_SPEECH_LEVEL = 0.6
_SPEECH_IN_PAUSE_SECONDS = 0.1
_MOST_SPANS = 5


def misfits(
    evidence: Evidence, tier: Tier, sounds: Sequence[Sound], models: TiedModels, *, whole: bool
) -> list[str]:
    """What to check, given the sound of each interval. A `whole` transcript omits no speech."""
    pause = np.array([sound.manner == PAUSE for sound in sounds])
    spoken = np.flatnonzero(~pause)
    unlike, uneven = np.zeros((2, len(tier)), dtype=bool)
    for passage in np.array_split(spoken, max(round(len(spoken) / _PASSAGE_PHONES), 1)):
        if len(passage):
            starts, ends = tier.starts[passage], tier.ends[passage]
            phones, span = [sounds[index] for index in passage], slice(passage[0], passage[-1] + 1)
            unlike[span] = evidence.steady or _sounds_unlike(evidence, starts, ends, phones, models)
            uneven[span] = _badly_timed(ends - starts, phones, models)
    omitted = pause & _holds_speech(evidence, tier) & (whole and not evidence.steady)
    signs = {
        "the audio does not sound like its phones": unlike,
        "it has too many or too few phones": uneven & ~unlike,
        "it has nothing for the speech": omitted,
    }
    return [
        f"The transcript may not fit: {sign} at {', '.join(_spans(tier, where))}."
        for sign, where in signs.items()
        if where.any()
    ]


def _sounds_unlike(
    evidence: Evidence,
    starts: FloatArray,
    ends: FloatArray,
    phones: Sequence[Sound],
    models: TiedModels,
) -> bool:
    """The models are the keener judge, but those of a few sentences agree with what taught them."""
    rows = evidence.frames.grid.nearest(starts[:, None] + np.outer(ends - starts, _PROBES))
    rivals = list(dict.fromkeys([*phones, *models.codes]))
    scores = models.scores(evidence.frames.values[rows.ravel()], rivals).max(axis=2)
    own = scores[np.arange(rows.size), np.repeat([rivals.index(p) for p in phones], len(_PROBES))]
    if _exceeds(_shortfall(own, scores, np.median(scores, axis=1)), _MODEL_LIMIT, len(phones)):
        return True
    charted = np.array([phone.manner != UNKNOWN for phone in phones])
    if models.tokens_.sum() > _SELF_TAUGHT_TOKENS or evidence.narrow or not charted.any():
        return False
    manners = [Sound("", manner, frozenset()) for manner in MANNERS]
    scores = level_scores(evidence.levels[rows[charted].ravel()], manners).max(axis=2)
    codes = np.array([MANNERS.index(phone.manner) for phone in phones])[charted]
    own = scores[np.arange(len(scores)), codes.repeat(len(_PROBES))]
    return _exceeds(_shortfall(own, scores, scores[:, codes].mean(1)), _LEVEL_LIMIT, len(codes))


def _badly_timed(seconds: FloatArray, phones: Sequence[Sound], models: TiedModels) -> bool:
    """Speech may be slow or fast, but not by turns from phone to phone, nor beyond all limits."""
    unevenness = float(np.log(seconds / models.seconds(phones)).std())
    rushed = seconds.sum() < _FASTEST * expected_seconds(phones).sum()
    return bool(rushed) or _exceeds(unevenness, _DURATION_LIMIT, len(phones))


def _shortfall(own: FloatArray, scores: FloatArray, chance: FloatArray) -> float:
    """0 if the phones score as the best of their rivals do, and 1 if they score as by chance."""
    best = scores.max(axis=1)
    return float((best - own).mean() / max((best - chance).mean(), 1.0))


def _exceeds(value: float, limit: tuple[float, float], phones: int) -> bool:
    return bool(value > limit[0] + limit[1] / phones**0.5)


def _holds_speech(evidence: Evidence, tier: Tier) -> BoolArray:
    grid = evidence.frames.grid
    loud = np.concatenate([[0], np.cumsum(evidence.levels[:, :2].min(axis=1) > _SPEECH_LEVEL)])
    firsts, counts = grid.ranges(tier.starts, tier.ends)
    return np.asarray((loud[firsts + counts] - loud[firsts]) * grid.hop > _SPEECH_IN_PAUSE_SECONDS)


def _spans(tier: Tier, where: BoolArray) -> Iterator[str]:
    runs = np.flatnonzero(np.diff(where, prepend=False, append=False)).reshape(-1, 2)
    for first, stop in runs[:_MOST_SPANS]:
        yield f"{tier.starts[first]:.2f}-{tier.ends[stop - 1]:.2f} s"
    if len(runs) > _MOST_SPANS:
        yield f"and {len(runs) - _MOST_SPANS:,} more places"
