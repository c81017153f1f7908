"""The first pass, which finds what was said and roughly where: the best path of the transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import inf

import numpy as np

from phonekit import FloatArray, PhonekitError, Stretch, Transcript
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import ANY_SPEECH, NO_WORD, SILENCE, Segment, sound_in
from phonekit_segmenters.alignment.transcript_graph import Output, Penalties, TranscriptGraph
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.phonetics import Notation, Sound

NO_SPEECH = "It holds only silence or steady noise. Check the file and channel."

_ROUGH_SECONDS = 2.0  # how far the edges of a rough stretch may move
_WORST_SCORE = -10.0  # below a frame's best, so that no click outweighs a phone
_WORD_EDGE_PAUSE = 40.0  # at the edge of a tier's word: only a plain pause is worth it

# The beams, the penalty for each skipped word, and the longest skip that these can see the end of.
# A longer one may be where the search lost its place, and the next attempt looks further.
_ATTEMPTS = [((100.0, 150.0), 8.0, 5), ((200.0, 2000.0), 2.0, 60), ((200.0, 2000.0), 0.15, inf)]
_ONLY_ATTEMPT = (200.0, 400.0), 0.0, inf


def decoded(
    scores: StateScores,
    transcript: Transcript,
    duration: float,
    notation: Notation,
    penalties: Penalties,
) -> list[Segment]:
    """Return the phones and pauses from zero to `duration` seconds, to the nearest frame."""
    if not transcript.labels and not transcript.words:
        raise PhonekitError("Its transcript is empty. Write what was said.")
    stretches = transcript.stretches
    if not stretches:
        whole = Stretch(0.0, duration, transcript.labels, transcript.words)
        if segments := _searched(scores, [whole], 0.0, duration, 0, notation, penalties):
            return segments
        raise PhonekitError(
            f"Its transcript has {len(transcript.labels):,} phones, which cannot fit into "
            f"{duration:.2f} s. Check that it belongs to this recording."
        )

    if all(each.exact and len(each.words) == 1 for each in stretches):
        penalties = replace(penalties, edge_pause=max(penalties.edge_pause, _WORD_EDGE_PAUSE))
    segments, reached, first = [], 0.0, 0
    for start, end, group in _regions(stretches, duration):
        if end <= start:
            raise PhonekitError(
                f"Its transcript has text at {group[0].start:.2f} s, where there is no room for "
                f"it in {duration:.2f} s of audio. Check that it belongs to this recording."
            )
        if start > reached:
            segments.append(Segment(SILENCE, reached, start, fixed=True, foreign=True))
        own = penalties
        if group[0].exact and not group[0].words:
            own = penalties.with_pauses("none")
        found = _searched(scores, group, start, end, first, notation, own)
        segments += found or _evenly(group, start, end, first, notation)
        reached, first = end, first + sum(len(stretch.words) for stretch in group)
    if reached < duration:
        segments.append(Segment(SILENCE, reached, duration, fixed=True, foreign=True))
    return segments


def _regions(
    stretches: Sequence[Stretch], duration: float
) -> Iterator[tuple[float, float, list[Stretch]]]:
    """Yield the spans that are searched at once: an exact stretch, or rough ones that are near."""
    groups: list[list[Stretch]] = []
    for stretch in stretches:
        last = groups[-1][-1] if groups else None
        rough = last and not (last.exact or stretch.exact)
        if (
            last
            and rough
            and stretch.start - max(x.end for x in groups[-1][-3:]) < 2 * _ROUGH_SECONDS
        ):
            groups[-1].append(stretch)
        elif stretch.labels or stretch.words:
            groups.append([stretch])
    reached = 0.0
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        start, end = group[0].start, max(stretch.end for stretch in group)
        if not group[0].exact:
            limit = max(following[0].start, end) if following else inf
            start, end = start - _ROUGH_SECONDS, min(end + _ROUGH_SECONDS, limit)
        start, reached = max(start, reached), min(end, duration)
        yield start, reached, group


def _searched(
    scores: StateScores,
    stretches: Sequence[Stretch],
    start: float,
    end: float,
    first: int,
    notation: Notation,
    penalties: Penalties,
) -> list[Segment]:
    """Return the best path between two times, or nothing if the frames are too few for any.

    `first` is the place of the first word in the transcript.
    """
    grid, rough = scores.grid, not stretches[0].exact
    (offset,), (count,) = grid.ranges(np.array([start]), np.array([end]))
    places = list(accumulate((len(stretch.words) for stretch in stretches), initial=first))
    may_skip = places[-1] > first and penalties.skip < inf
    for beams, skipped_word, longest_skip in _ATTEMPTS if may_skip else [_ONLY_ATTEMPT]:
        builder = TranscriptGraph(notation, replace(penalties, skipped_word=skipped_word))
        for stretch, place in zip(stretches, places, strict=False):
            if stretch.words:
                builder.add_words(stretch.words, place, turn=rough)
            else:
                builder.add_phones(stretch.labels, turn=rough)
        graph, sounds = builder.finished(scores, turn=rough)
        blocks = _blocks(scores, sounds, offset, offset + count)
        onset = PARTS * len(sounds)
        labels, frames = best_path(graph, blocks, frames=count, beams=beams, onset=onset)
        outputs = [builder.outputs[label] or Output(SILENCE) for label in labels.tolist()]
        said = np.unique([first - 1, places[-1], *(x.word for x in outputs if x.word != NO_WORD)])
        if np.diff(said).max() - 1 <= longest_skip:
            break
    edges = [start, *(grid.origin + (offset + frames[1:] - 0.5) * grid.hop).tolist(), end]
    return [
        Segment(sound, edges[index], edges[index + 1], word, not index, foreign)
        for index, (sound, word, foreign) in enumerate(outputs)
    ]


def _blocks(
    scores: StateScores, sounds: Sequence[Sound], start: int, stop: int
) -> Iterator[FloatArray]:
    """Yield the scores of the sounds' parts, and in a last column that of a boundary."""
    for first, last in scores.blocks(start, stop):
        values = scores.read(first, last, sounds).reshape(last - first, -1)
        values = np.maximum(values - values.max(axis=1, keepdims=True), _WORST_SCORE)
        yield np.column_stack([values, np.log(scores.gains(first, last), dtype=np.float32)])


def _evenly(
    stretches: Sequence[Stretch], start: float, end: float, first: int, notation: Notation
) -> list[Segment]:
    """Return equal shares for phones too many to be placed by ear. They have no confidence."""
    outputs = [
        Output(sound_in(notation, label) if label else ANY_SPEECH, first + index)
        for index, word in enumerate(word for stretch in stretches for word in stretch.words)
        for label in word.phones or [""]
    ] or [Output(sound_in(notation, label)) for stretch in stretches for label in stretch.labels]
    edges = np.linspace(start, end, len(outputs) + 1).tolist()
    return [
        Segment(
            sound,
            edges[index],
            edges[index + 1],
            word,
            fixed=True,
            confidence=0.0 if index else 1.0,
        )
        for index, (sound, word, _) in enumerate(outputs)
    ]
