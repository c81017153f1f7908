"""The pauses between words: where the audio has them, and how a tier shows them."""

from dataclasses import replace

import numpy as np

from phonekit import FloatArray, Recording, Tier
from phonekit_segmenters.boundaries.activity import activity


def between_pauses(audio: Recording, *, pause: float) -> FloatArray:
    """Return (start, end) of each stretch of speech between pauses of `pause` seconds."""
    gate = activity(audio)
    speech = gate.times[gate.values[:, 0] > 0]
    if not len(speech):
        return np.empty((0, 2))
    times = np.concatenate([[0.0], np.minimum(speech, audio.duration), [audio.duration]])
    gaps = np.flatnonzero(np.diff(times) >= pause)
    edges = np.column_stack([times[np.r_[0, gaps + 1]], times[np.r_[gaps, -1]]])
    return edges[edges[:, 1] > edges[:, 0]]


def with_pauses(words: list[tuple[float, float, str, float]], duration: float) -> Tier:
    """Return a tier of ordered (start, end, label, score), with the gaps as empty intervals."""
    intervals, scores, now = [], [], 0.0
    for start, end, label, score in [*words, (duration, duration, "", 1.0)]:
        for interval, rating in ((now, start, ""), 1.0), ((start, end, label), score):
            if interval[1] > interval[0]:
                intervals.append(interval)
                scores.append(rating)
        now = end
    return replace(Tier.from_intervals("words", intervals, end=duration), scores=np.array(scores))


def without_short_pauses(words: Tier, *, shortest: float) -> Tier:
    """Return the tier with each pause under `shortest` seconds joined to a word.

    It goes to the word before it or, at the start, to the one after.
    """
    kept = np.flatnonzero(~words.silent | (words.ends - words.starts >= shortest))
    if not len(kept):
        return words
    labels = [words.labels[index] for index in kept]
    tier = Tier.from_boundaries(words.starts[kept[1:]], words.end, labels=labels, name=words.name)
    return replace(tier, scores=np.asarray(words.scores)[kept])
