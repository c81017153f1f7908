"""Setting some training speech aside, to choose a setting on speech that a fit has not heard."""

from collections.abc import Hashable, Sequence

import numpy as np

from phonekit import Utterance

_SHORTEST_SECONDS = 1.0  # less holds too few boundaries to choose anything on


def hold_out(
    utterances: Sequence[Utterance], *, share: float, seconds: float, seed: int = 0
) -> tuple[list[Utterance], list[Utterance]]:
    """Return the utterances to fit on, and those that are held out.

    Whole speakers are held out where that takes at most twice what is wanted; else whole
    recordings; else the end of the longest recording. Copies of what is held out, as at other
    speeds, are on neither side. If there is too little speech, nothing is held out.

    Args:
        utterances: The training speech.
        share: The share of its duration to hold out, at most one half.
        seconds: The duration to hold out, if that is less.
        seed: Seeds the choice of speakers or recordings.
    """
    by_source: dict[Hashable, list[Utterance]] = {}
    for each in sorted(utterances, key=lambda each: len(each.id)):  # an original before its copies
        by_source.setdefault((each.original_id, each.tier.labels), []).append(each)
    recordings = list(by_source.values())
    durations = np.array([copies[0].audio.duration for copies in recordings])
    wanted = min(share * durations.sum(), seconds)

    def others(chosen: Sequence[int]) -> list[Utterance]:
        gone = {each for index in chosen for each in recordings[index]}
        return [each for each in utterances if each not in gone]

    speakers = [first.speaker or first.original_id for first, *_ in recordings]
    for names in speakers, [first.id for first, *_ in recordings]:
        distinct, groups = np.unique(names, return_inverse=True)
        order = np.random.default_rng(seed).permutation(len(distinct))
        totals = np.cumsum(np.bincount(groups, durations)[order])
        if len(totals) > 1 and totals[0] <= 2 * wanted:
            count = max(int(np.searchsorted(totals, wanted, side="right")), 1)
            chosen = np.flatnonzero(np.isin(groups, order[:count])).tolist()
            return others(chosen), [recordings[index][0] for index in chosen]
    if wanted < _SHORTEST_SECONDS:
        return list(utterances), []
    longest = int(durations.argmax())
    end, copies = durations[longest], recordings[longest]
    heads = [each.excerpt(0.0, each.audio.duration * (1 - wanted / end)) for each in copies]
    return others([longest]) + heads, [copies[0].excerpt(end - wanted, end)]
