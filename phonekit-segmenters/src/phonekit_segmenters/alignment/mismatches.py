"""Where a transcript does not match its audio, and how well it matches in all.

Forced alignment succeeds on any transcript, so a mismatch can only be found afterwards. A phone
is judged by how far its score falls short of each frame's best, which is its goodness of
pronunciation (Witt and Young, 2000).
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from phonekit import Flag, FloatArray, Tier, Transcript
from phonekit_segmenters.alignment.calibration import calibrate
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import (
    NO_WORD,
    SILENCE,
    Segment,
    edges_of,
    skipped_runs,
    tiers_of,
)
from phonekit_segmenters.phonetics import coded

# Chosen on all of Griko and on TIMIT's dr1 to dr3, with right and spoiled texts.
_HALF_SCORE = 3.0  # the shortfall at which a phone scores a half
_POOR_SCORE = 0.54  # phones that score less count toward a mismatch, and others against it
_MISMATCH = 1.8  # the sum of that at which they are flagged
_DOUBT = 0.5  # more for each phone of a word that the best path had rather left out
_OMITTED_PHONES = 6.5  # less speech than so many take is not flagged in a pause
_PHONE_SECONDS = 0.1
_EDGE_SECONDS = 0.03  # of a pause, in which its neighbours may still be heard
_PASSAGE_PHONES = 50
_UNCLEAR = 0.17  # the mean posterior of the likeliest state, below which a passage is noisy
_MOST_QUOTED = 12

Finding = tuple[float, Flag]
"""A flag, after the number of phones that it concerns."""


def checked_tiers(segments: Sequence[Segment], scores: StateScores, transcript: Transcript) -> Tier:
    """Return `tiers_of` the segments with their scores, fit and flags. It changes the segments.

    The fit is the phones' mean score, in which omitted speech and unspoken words score zero.
    """
    shortfalls, speech, clarities = _frame_judgements(segments, scores)
    phones = [segment for segment in segments if segment.is_phone]
    starts, ends = np.reshape([(phone.start, phone.end) for phone in phones], (-1, 2)).T
    firsts, counts = scores.grid.ranges(starts, ends)
    totals = np.cumsum(np.vstack([(0, 0), np.column_stack([shortfalls, clarities])]), axis=0)
    shortfall, clarity = (totals[firsts + counts] - totals[firsts]).T / counts
    goodness = 0.5 ** (shortfall / _HALF_SCORE)
    for phone, score in zip(phones, goodness.tolist(), strict=True):
        phone.score = score
    calibrate(segments)

    # A phone that is drawn out over speech that it does not fit stands for all the phones in that.
    weights = np.where(goodness < _POOR_SCORE, np.maximum((ends - starts) / _PHONE_SECONDS, 1), 1)
    omitted, unspoken = (
        [*_untranscribed(segments, scores, speech)],
        [*_unspoken(segments, transcript)],
    )
    total = weights.sum() + sum(weight for weight, _ in omitted + unspoken)
    findings = [finding for finding in omitted if finding[0] > _OMITTED_PHONES] + unspoken
    findings += _mismatches(phones, weights, transcript)
    fit = float(weights @ goodness / total) if total else 1.0
    # Unclear audio is named only where it would else be the transcript that is blamed.
    noisy = [
        passage
        for passage in _noisy(phones, clarity, segments[-1].end)
        if fit < _POOR_SCORE or any(_overlap(passage, flag) for _, flag in findings)
    ]
    flags = [
        flag
        for _, flag in sorted(findings, reverse=True)
        if not any(_overlap(passage, flag) for passage in noisy)
    ]
    return replace(tiers_of(segments, transcript), fit=fit, flags=(*flags, *noisy))


def _overlap(one: Flag, other: Flag) -> bool:
    return one.start <= other.end and other.start <= one.end


def has_speech(scores: StateScores) -> bool:
    """Return whether any frame of a recording is likelier to be speech than a pause."""
    return any(
        (scores.best_speech(*span) > scores.known(*span, [SILENCE]).max(axis=(1, 2))).any()
        for span in scores.blocks()
    )


def _frame_judgements(
    segments: Sequence[Segment], scores: StateScores
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return each frame's shortfall, whether it is speech, and how clear it is from 0 to 1."""
    grid = scores.grid
    units, codes = coded([SILENCE, *(x.unit if x.is_phone else SILENCE for x in segments)])
    owners = codes[1 + np.searchsorted(edges_of(segments)[1:-1], grid.times)]
    parts = []
    for start, stop in scores.blocks():
        values, best = scores.known(start, stop, units), scores.best_speech(start, stop)
        own = values[np.arange(stop - start), owners[start:stop]].max(axis=1)
        pause = values[:, 0].max(axis=1)
        shortfall = scores.contrast * np.maximum(np.maximum(best, pause) - own, 0)
        parts.append((shortfall, best > pause, scores.clarity(start, stop)))
    shortfalls, speech, clarity = map(np.concatenate, zip(*parts, strict=True))
    return shortfalls, speech, clarity


def _untranscribed(
    segments: Sequence[Segment], scores: StateScores, speech: FloatArray
) -> Iterator[Finding]:
    """Yield the speech in each pause, unless it is where others may be speaking."""
    grid = scores.grid
    for said, group in groupby(segments, key=lambda x: x.is_phone or x.word != NO_WORD):
        run = list(group)
        if not said and not any(segment.foreign for segment in run):
            inside = np.array([[run[0].start + _EDGE_SECONDS], [run[-1].end - _EDGE_SECONDS]])
            (first,), (count,) = grid.ranges(*inside)
            times = grid.origin + grid.hop * (first + np.flatnonzero(speech[first : first + count]))
            if len(times) > 1:
                start, end = times[[0, -1]].tolist()
                yield len(times) * grid.hop / _PHONE_SECONDS, Flag(start, end, "untranscribed", "")


def _unspoken(segments: Sequence[Segment], transcript: Transcript) -> Iterator[Finding]:
    """Yield each run of words that the path passed over."""
    for run, gap in skipped_runs(segments, range(len(transcript.words))):
        if words := [x for x in transcript.words[run.start : run.stop] if not x.optional]:
            start = segments[gap.start - 1].end if gap.start else 0.0
            end = segments[gap.stop - 1].end if gap.stop else 0.0
            flag = Flag(start, end, "unspoken", _quoted([word.text for word in words]))
            yield sum(len(word.phones) for word in words), flag


def _mismatches(
    phones: Sequence[Segment], weights: FloatArray, transcript: Transcript
) -> Iterator[Finding]:
    """Yield the runs of phones whose poor scores add up, by Page's cumulative sum."""
    steps = weights * [_POOR_SCORE - x.score + (_DOUBT if x.doubted else 0.0) for x in phones]
    first, last, total, peak = 0, 0, 0.0, 0.0
    for index, step in enumerate([*steps.tolist(), -np.inf]):
        total += step
        if total > peak:
            last, peak = index, total
        elif total <= max(peak - _MISMATCH, 0):
            if peak > _MISMATCH:
                run = phones[first : last + 1]
                words = dict.fromkeys(phone.word for phone in run if phone.word != NO_WORD)
                text = _quoted([transcript.words[x].text for x in words] or [x.label for x in run])
                yield peak / _POOR_SCORE, Flag(run[0].start, run[-1].end, "mismatch", text)
            first, total, peak = index + 1, 0.0, 0.0


def _noisy(phones: Sequence[Segment], clarity: FloatArray, duration: float) -> Iterator[Flag]:
    """Yield the runs of passages in which the model is sure of no phone, and their pauses."""
    ends, starts = [0.0, *(x.end for x in phones)], [*(x.start for x in phones), duration]
    passages = np.array_split(np.arange(len(phones)), max(len(phones) // _PASSAGE_PHONES, 1))
    for unclear, group in groupby(passages, lambda x: clarity[x].sum() < _UNCLEAR * len(x)):
        if unclear:
            run = np.concatenate(list(group))
            yield Flag(ends[run[0]], starts[run[-1] + 1], "noisy", "")


def _quoted(texts: Sequence[str]) -> str:
    if len(texts) > _MOST_QUOTED:
        texts = [*texts[: _MOST_QUOTED - 3], "…", *texts[-3:]]
    return " ".join(texts)
