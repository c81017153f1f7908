"""Setting training speech aside, so that a setting is chosen on what a first fit has not heard.

Each function holds out a `share` of the speech, or `seconds` if that is less, and returns the
utterances to fit on and those held out.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from phonekit import Utterance

Sides = tuple[list[Utterance], list[Utterance]]

_SHORTEST_SECONDS = 1.0


def last_stretch(utterances: Sequence[Utterance], *, share: float, seconds: float) -> Sides:
    """The end of the speech. A long utterance is cut, and so is the only one left to fit on.

    Copies of what is held out, as at other speeds, are on neither side.
    """
    copies: dict[Hashable, list[Utterance]] = {}
    for each in utterances:
        copies.setdefault((each.original_id, each.tier.labels), []).append(each)
    rest, held = list(copies.values()), []
    wanted = min(share * _duration([_original(group) for group in rest]), seconds)
    while wanted > 0:
        last = _original(rest.pop())
        duration = last.audio.duration
        if not rest or duration > 2 * seconds:
            rest.append([last.excerpt(0.0, duration - wanted)])
            last = last.excerpt(duration - wanted, duration)
        held.append(last)
        wanted -= duration
    return [each for group in rest for each in group], held


def some_speakers(utterances: Sequence[Utterance], *, share: float, seconds: float) -> Sides:
    """Whole speakers if there are several, and else whole recordings with their copies.

    At least one is taken, so nothing is left to fit on if all is one recording.
    """
    by_speaker = len({each.speaker for each in utterances}) > 1
    groups: dict[str, list[Utterance]] = {}
    for each in utterances:
        groups.setdefault((by_speaker and each.speaker) or each.original_id, []).append(each)
    names = sorted(groups)
    shuffled = [groups[names[i]] for i in np.random.default_rng(0).permutation(len(names))]
    totals = np.cumsum([_duration(group) for group in shuffled])
    count = max(int(np.searchsorted(totals, min(share * totals[-1], seconds), side="right")), 1)
    held, left = [], seconds
    for each in (each for group in shuffled[:count] for each in group):
        if left >= _SHORTEST_SECONDS:
            held.append(each if each.audio.duration <= left else each.excerpt(0, left))
        left -= each.audio.duration
    return [each for group in shuffled[count:] for each in group], held


def _original(copies: Sequence[Utterance]) -> Utterance:
    return min(copies, key=lambda each: len(each.id))


def _duration(utterances: Sequence[Utterance]) -> float:
    return sum(each.audio.duration for each in utterances)
