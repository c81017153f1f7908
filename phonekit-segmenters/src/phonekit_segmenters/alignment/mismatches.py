"""Where a transcript does not match its audio, and how well it matches in all.

Forced alignment succeeds on any transcript, so a mismatch can only be found afterwards. A phone
is judged by how far its score falls short of each frame's best, which is its goodness of
pronunciation (Witt and Young, 2000).
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from phonekit import Flag, FloatArray, Tier, Transcript
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import NO_WORD, SILENCE, Segment, edges_of, tiers_of
from phonekit_segmenters.phonetics import coded

# Chosen on Griko's utterances below 100 and TIMIT's dr1 to dr3, with right and spoiled texts.
_HALF_SCORE = 2.0  # the shortfall at which a phone scores a half
_POOR_SCORE = 0.55  # phones that score less count toward a mismatch, and others against it
_MISMATCH = 2.5  # the sum of that at which they are flagged
_OMITTED_SECONDS = 0.6
_PHONE_SECONDS = 0.08
_UNCLEAR = 0.2
_MOST_QUOTED = 12


def checked_tiers(segments: Sequence[Segment], scores: StateScores, transcript: Transcript) -> Tier:
    """Return `tiers_of` the segments with their scores, fit and flags. The segments get scores."""
    edges = edges_of(segments)
    shortfalls, speech, clarity = _frame_judgements(segments, scores)
    firsts, counts = scores.grid.ranges(edges[:-1], edges[1:])
    totals = np.append(0, np.cumsum(shortfalls, dtype=float))
    means = (totals[firsts + counts] - totals[firsts]) / counts
    for segment, mean in zip(segments, means.tolist(), strict=True):
        segment.score = 0.5 ** (mean / _HALF_SCORE) if segment.is_phone else 1.0

    # Each finding weighs as many phones as it concerns.
    missing = [*_untranscribed(segments, scores, speech), *_unspoken(segments, transcript)]
    findings = [*missing, *_mismatches(segments, transcript)]
    heard = [segment.score for segment in segments if segment.is_phone]
    phones = len(heard) + sum(weight for weight, _ in missing)
    flags = []
    for _, flag in sorted(findings, key=lambda finding: -finding[0]):
        (first,), (count,) = scores.grid.ranges(np.array([flag.start]), np.array([flag.end]))
        unclear = flag.kind == "mismatch" and clarity[first : first + count].mean() < _UNCLEAR
        flags.append(Flag(flag.start, flag.end, "noisy", "") if unclear else flag)
    fit = sum(heard) / phones if phones else 1.0
    return replace(tiers_of(segments, transcript), fit=fit, flags=tuple(flags))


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
    sounds, codes = coded([SILENCE, *(x.sound if x.is_phone else SILENCE for x in segments)])
    owners = codes[1 + np.searchsorted(edges_of(segments)[1:-1], grid.times)]
    parts = []
    for start, stop in scores.blocks():
        values, best = scores.known(start, stop, sounds), scores.best_speech(start, stop)
        own = values[np.arange(stop - start), owners[start:stop]].max(axis=1)
        pause = values[:, 0].max(axis=1)
        shortfall = scores.contrast * np.maximum(np.maximum(best, pause) - own, 0)
        parts.append((shortfall, best > pause, scores.clarity(start, stop)))
    shortfalls, speech, clarity = map(np.concatenate, zip(*parts, strict=True))
    return shortfalls, speech, clarity


def _untranscribed(
    segments: Sequence[Segment], scores: StateScores, speech: FloatArray
) -> Iterator[tuple[float, Flag]]:
    """Yield the speech in each pause that holds much of it, where no one else may be speaking."""
    grid = scores.grid
    for said, group in groupby(segments, key=lambda x: x.is_phone or x.word != NO_WORD):
        run = list(group)
        long = run[-1].end - run[0].start > _OMITTED_SECONDS
        if long and not said and not any(segment.foreign for segment in run):
            (first,), (count,) = grid.ranges(np.array([run[0].start]), np.array([run[-1].end]))
            times = grid.origin + grid.hop * (first + np.flatnonzero(speech[first : first + count]))
            if (seconds := len(times) * grid.hop) > _OMITTED_SECONDS:
                start, end = times[[0, -1]].tolist()
                yield seconds / _PHONE_SECONDS, Flag(start, end, "untranscribed", "")


def _unspoken(segments: Sequence[Segment], transcript: Transcript) -> Iterator[tuple[float, Flag]]:
    """Yield each run of words that the path passed over."""
    bounds = [Segment(SILENCE, 0.0, 0.0), *(x for x in segments if x.word != NO_WORD)]
    end = segments[-1].end
    bounds.append(Segment(SILENCE, end, end, len(transcript.words)))
    for before, after in pairwise(bounds):
        if words := [x for x in transcript.words[before.word + 1 : after.word] if not x.optional]:
            flag = Flag(before.end, after.start, "unspoken", _quoted([x.text for x in words]))
            yield sum(len(word.phones) for word in words), flag


def _mismatches(
    segments: Sequence[Segment], transcript: Transcript
) -> Iterator[tuple[float, Flag]]:
    """Yield the runs of phones whose poor scores add up, by Page's cumulative sum."""
    phones = [segment for segment in segments if segment.is_phone]
    first, last, total, peak = 0, 0, 0.0, 0.0
    for index, score in enumerate([*(phone.score for phone in phones), np.inf]):
        total += _POOR_SCORE - score
        if total > peak:
            last, peak = index, total
        elif total <= max(peak - _MISMATCH, 0):
            if peak > _MISMATCH:
                run = phones[first : last + 1]
                words = dict.fromkeys(phone.word for phone in run if phone.word != NO_WORD)
                texts = [transcript.words[word].text for word in words] or [x.label for x in run]
                yield (
                    peak / _POOR_SCORE,
                    Flag(run[0].start, run[-1].end, "mismatch", _quoted(texts)),
                )
            first, total, peak = index + 1, 0.0, 0.0


def _quoted(texts: Sequence[str]) -> str:
    if len(texts) > _MOST_QUOTED:
        texts = [*texts[: _MOST_QUOTED - 3], "…", *texts[-3:]]
    return " ".join(texts)
