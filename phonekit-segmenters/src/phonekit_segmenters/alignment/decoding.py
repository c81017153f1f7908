"""The first pass, which finds what was said and roughly where: the best path of the transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from math import inf
from typing import NamedTuple

import numpy as np

from phonekit import FloatArray, PhonekitError, Stretch, Transcript
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import (
    ANY_SPEECH,
    SILENCE,
    Segment,
    skipped_runs,
    unit_in,
)
from phonekit_segmenters.alignment.transcript_graph import Output, Penalties, TranscriptGraph
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.phonetics import Notation, Unit

NO_SPEECH = "It holds only silence or steady noise. Check the file and channel."

_ROUGH_SECONDS = 2.0  # how far the edges of a rough stretch may move
_WORST_SCORE = -8.0  # below a frame's best, so that no click outweighs a phone
_WORD_EDGE_PAUSE = 40.0  # at the edge of a tier's word: only a plain pause is worth it
_QUICK_SECONDS = 0.04  # of a phone
_NEAR = 20  # segments
_CLEAR = 0.3  # the mean posterior of the likeliest state; chosen on TIMIT's dr1 to dr3 in noise


class _Attempt(NamedTuple):
    """How widely to search. A skip past the longest may be where the search lost its place."""

    beams: tuple[float, float]
    skipped_word: float
    longest_skip: float


# Chosen on TIMIT's sentences joined end to end, with sentences left out and put in.
_ATTEMPTS = [
    _Attempt((130.0, 170.0), 8.0, 5),
    _Attempt((220.0, 2000.0), 2.0, 60),
    _Attempt((220.0, 2000.0), 0.15, inf),
]
_ONLY_ATTEMPT = _Attempt((200.0, 400.0), 0.0, inf)


@dataclass(frozen=True)
class _Search:
    """Finds the best path for some of a transcript between two times."""

    scores: StateScores
    notation: Notation
    penalties: Penalties

    def __call__(
        self, stretches: Sequence[Stretch], start: float, end: float, first: int
    ) -> list[Segment]:
        """Return the path, or nothing if the frames are too few for any.

        `first` is the place of the first word in the transcript.
        """
        words = [word for stretch in stretches for word in stretch.words]
        places, segments = range(first, first + len(words)), []
        for attempt in _ATTEMPTS if words and self.penalties.skip < inf else [_ONLY_ATTEMPT]:
            segments = self._path(stretches, start, end, first, attempt)
            if all(len(run) <= attempt.longest_skip for run, _ in skipped_runs(segments, places)):
                break
        for run, gap in reversed(list(skipped_runs(segments, places))):
            lost = tuple(words[run.start - first : run.stop - first])
            # Words are put back where there is speech for them. So is a single word where there is
            # room for it, and any where the model hears too poorly to be believed.
            anywhere = len(lost) == 1 or self._unclear(segments, gap)
            heard = [each for each in segments[gap] if anywhere or each.unit == ANY_SPEECH]
            needed = _QUICK_SECONDS * sum(len(word.phones) for word in lost if not word.optional)
            if 0 < needed < sum(each.end - each.start for each in heard):
                start, end = segments[gap][0].start, segments[gap][-1].end
                insisting = replace(self, penalties=replace(self.penalties, skip=inf, edge_pause=0))
                found = insisting([Stretch(start, end, (), lost)], start, end, run.start)
                for each in found:
                    each.doubted, each.foreign = True, heard[0].foreign
                    each.fixed &= gap.start == 0
                segments[gap] = found or segments[gap]
        return segments

    def _unclear(self, segments: Sequence[Segment], gap: slice) -> bool:
        near = segments[max(gap.start - _NEAR, 0) : gap.stop + _NEAR]
        middles = [(each.start + each.end) / 2 for each in near if each.is_phone]
        frames = self.scores.grid.nearest(np.array(middles)).tolist()
        return sum(self.scores.clarity(x, x + 1)[0] for x in frames) <= _CLEAR * len(frames)

    def _path(
        self, stretches: Sequence[Stretch], start: float, end: float, first: int, attempt: _Attempt
    ) -> list[Segment]:
        grid, rough = self.scores.grid, not stretches[0].exact
        penalties = replace(self.penalties, skipped_word=attempt.skipped_word)
        builder = TranscriptGraph(self.notation, penalties)
        for stretch in stretches:
            if stretch.words:
                builder.add_words(stretch.words, first, turn=rough)
            else:
                builder.add_phones(stretch.labels, turn=rough)
            first += len(stretch.words)
        graph, units = builder.finished(self.scores, turn=rough)
        (offset,), (count,) = grid.ranges(np.array([start]), np.array([end]))
        blocks, onset = self._blocks(units, offset, offset + count), PARTS * len(units)
        labels, frames = best_path(graph, blocks, frames=count, beams=attempt.beams, onset=onset)
        outputs = [builder.outputs[label] or Output(SILENCE) for label in labels.tolist()]
        edges = [start, *(grid.origin + (offset + frames[1:] - 0.5) * grid.hop).tolist(), end]
        return [
            Segment(unit, edges[index], edges[index + 1], word, not index, foreign)
            for index, (unit, word, foreign) in enumerate(outputs)
        ]

    def _blocks(self, units: Sequence[Unit], start: int, stop: int) -> Iterator[FloatArray]:
        """Yield the scores of the units' parts, and in a last column that of a boundary."""
        for first, last in self.scores.blocks(start, stop):
            values = self.scores.read(first, last, units).reshape(last - first, -1)
            values -= values.max(axis=1, keepdims=True)
            np.maximum(values, _WORST_SCORE, out=values)
            onsets = np.log(self.scores.gains(first, last), dtype=np.float32)
            yield np.column_stack([values, onsets])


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
        if found := _Search(scores, notation, penalties)([whole], 0.0, duration, 0):
            return found
        raise PhonekitError(
            f"Its transcript has {len(transcript.labels):,} phones, which cannot fit into "
            f"{duration:.2f} s. Check that it belongs to this recording."
        )

    if all(each.exact and len(each.words) == 1 for each in stretches):
        penalties = replace(penalties, edge_pause=max(penalties.edge_pause, _WORD_EDGE_PAUSE))
    segments: list[Segment] = []
    reached, first = 0.0, 0
    for start, end, group in _regions(stretches, duration):
        if start < end:
            if start > reached:
                segments.append(Segment(SILENCE, reached, start, fixed=True, foreign=True))
            filled = group[0].exact and not group[0].words
            search = _Search(
                scores, notation, penalties.with_pauses("none" if filled else "anywhere")
            )
            segments += search(group, start, end, first) or _evenly(
                group, start, end, first, notation
            )
            reached = end
        elif not (segments and group[0].words):  # words past the end are left out, as unspoken
            raise PhonekitError(
                f"Its transcript has text at {group[0].start:.2f} s, where there is no room for "
                f"it in {duration:.2f} s of audio. Check that it belongs to this recording."
            )
        first += sum(len(stretch.words) for stretch in group)
    if reached < duration:
        segments.append(Segment(SILENCE, reached, duration, fixed=True, foreign=True))
    return segments


def _regions(
    stretches: Sequence[Stretch], duration: float
) -> Iterator[tuple[float, float, list[Stretch]]]:
    """Yield the spans that are searched at once: an exact stretch, or rough ones that are near."""
    groups: list[list[Stretch]] = []
    latest = -inf
    for stretch in filter(lambda each: each.labels or each.words, stretches):
        near = stretch.start - latest < 2 * _ROUGH_SECONDS
        if near and not (stretch.exact or groups[-1][0].exact):
            groups[-1].append(stretch)
        else:
            groups.append([stretch])
        latest = max(latest, stretch.end)
    reached = 0.0
    for group, following in zip_longest(groups, groups[1:]):
        start, end = group[0].start, max(stretch.end for stretch in group)
        if not group[0].exact:
            limit = max(following[0].start, end) if following else inf
            start, end = start - _ROUGH_SECONDS, min(end + _ROUGH_SECONDS, limit)
        start, reached = max(start, reached), max(min(end, duration), reached)
        yield start, reached, group


def _evenly(
    stretches: Sequence[Stretch], start: float, end: float, first: int, notation: Notation
) -> list[Segment]:
    """Return equal shares for phones too many to be placed by ear. They have no confidence."""
    outputs = [
        Output(unit_in(notation, label) if label else ANY_SPEECH, first + index)
        for index, word in enumerate(word for stretch in stretches for word in stretch.words)
        for label in word.phones or [""]
    ] or [Output(unit_in(notation, label)) for stretch in stretches for label in stretch.labels]
    edges = np.linspace(start, end, len(outputs) + 1).tolist()
    return [
        Segment(
            unit,
            edges[index],
            edges[index + 1],
            word,
            fixed=True,
            confidence=0.0 if index else 1.0,
        )
        for index, (unit, word, _) in enumerate(outputs)
    ]
