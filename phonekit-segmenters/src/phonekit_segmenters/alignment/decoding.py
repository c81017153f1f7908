"""The first pass, which finds what was said and roughly where: the best path of the transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import inf

import numpy as np

from phonekit import BLOCK_SECONDS, FloatArray, PhonekitError, Stretch, Transcript, batches
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import ANY_SPEECH, NO_WORD, SILENCE, Segment, sound_in
from phonekit_segmenters.alignment.transcript_graph import Output, Penalties, TranscriptGraph
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.phonetics import Notation

NO_SPEECH = "It holds only silence or steady noise. Check the file and channel."

_ROUGH_SECONDS = 2.0  # how far the edges of a rough stretch may move
_BEAM = 250.0
_WORST_SCORE = -10.0  # below a frame's best, so that no click outweighs a phone
_WORD_EDGE_PAUSE = 40.0  # at the edge of a tier's word: only a plain pause is worth it
_LOST_WORDS = 40  # so many skipped in a row may be where the beam lost the path
_FAR_SKIP = 0.1  # of the penalty for each skipped word: the beam then sees ten times as far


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
    *,
    retry: bool = True,
) -> list[Segment]:
    """Return the best path between two times, or nothing if the frames are too few for any.

    `first` is the place of the first word in the transcript.
    """
    builder, rough = TranscriptGraph(notation, penalties), not stretches[0].exact
    places = list(accumulate((len(stretch.words) for stretch in stretches), initial=first))
    for stretch, place in zip(stretches, places, strict=False):
        if stretch.words:
            builder.add_words(stretch.words, place, turn=rough)
        else:
            builder.add_phones(stretch.labels, turn=rough)
    graph, sounds = builder.finished(scores, turn=rough)
    grid = scores.grid
    (offset,), (count,) = grid.ranges(np.array([start]), np.array([end]))

    def block(rows: slice) -> FloatArray:
        span = offset + rows.start, offset + min(rows.stop, count)
        values = scores.read(*span, sounds).reshape(span[1] - span[0], -1)
        values = np.maximum(values - values.max(axis=1, keepdims=True), _WORST_SCORE)
        return np.column_stack([values, np.log(scores.gains(*span), dtype=np.float32)])

    blocks = map(block, batches(count, round(BLOCK_SECONDS / grid.hop)))
    labels, frames = best_path(graph, blocks, frames=count, beam=_BEAM, onset=PARTS * len(sounds))
    outputs = [builder.outputs[label] or Output(SILENCE) for label in labels]
    said = np.unique([first - 1, places[-1], *(x.word for x in outputs if x.word != NO_WORD)])
    if retry and outputs and np.diff(said).max() > _LOST_WORDS:
        wider = replace(penalties, skipped_word=_FAR_SKIP * penalties.skipped_word)
        return _searched(scores, stretches, start, end, first, notation, wider, retry=False)
    edges = [start, *(grid.origin + (offset + frames[1:] - 0.5) * grid.hop).tolist(), end]
    return [
        Segment(sound, edges[index], edges[index + 1], word, not index, foreign)
        for index, (sound, word, foreign) in enumerate(outputs)
    ]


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
