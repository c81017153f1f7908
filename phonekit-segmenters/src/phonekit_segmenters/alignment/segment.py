"""The aligner's working result, a list of timed phones and pauses, and the tiers made of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from phonekit import FloatArray, Tier, Transcript
from phonekit_segmenters.phonetics import (
    PAUSE,
    UNKNOWN,
    Notation,
    Unit,
    pause_unit,
    unit_of,
)

NO_WORD = -1
SILENCE = pause_unit("")
ANY_SPEECH = Unit("spn", UNKNOWN, frozenset({"any speech"}))
"""Speech whose phones are not known, which the garbage model scores."""


@dataclass(slots=True)
class Segment:
    """A phone or a pause. Those of a recording follow each other without gaps.

    Args:
        unit: What is heard.
        start: In seconds.
        end: In seconds.
        word: Its word's place in the transcript. `ANY_SPEECH` in no word is shown as a pause.
        fixed: Whether the start was given, and must not move.
        foreign: Whether it lies outside the speaker's turns, where others may speak.
        doubted: Whether the best path had rather left its word out.
        confidence: The probability that the start is within 20 ms.
        score: From 0 to 1, how well the audio fits the unit.
    """

    unit: Unit
    start: float
    end: float
    word: int = NO_WORD
    fixed: bool = False
    foreign: bool = False
    doubted: bool = False
    confidence: float = 1.0
    score: float = 1.0

    @property
    def is_phone(self) -> bool:
        """Whether it is a phone of the transcript: no pause and no unknown speech."""
        return self.unit.manner != PAUSE and self.unit != ANY_SPEECH

    @property
    def label(self) -> str:
        """Its text in the tier of phones."""
        return "" if self.unit == ANY_SPEECH and self.word == NO_WORD else self.unit.label


def unit_in(notation: Notation, label: str, *, after_pause: bool = False) -> Unit:
    """Return what one label stands for."""
    (unit,) = notation.units([label])
    return unit if after_pause or unit.manner == PAUSE else unit_of(label, notation.alphabet)


def phones_of(transcript: Transcript) -> set[str]:
    """Return the labels of a transcript and of all its words' pronunciations."""
    ways = {way.phones for word in transcript.words for way in word.pronunciations}
    return {*transcript.labels}.union(*ways)


def segments_of(tier: Tier, notation: Notation) -> list[Segment]:
    """Return the intervals of a tier of phones, which may have gaps between them."""
    units = notation.units(tier.labels)
    return [Segment(unit, x.start, x.end) for unit, x in zip(units, tier, strict=True)]


def edges_of(segments: Sequence[Segment]) -> FloatArray:
    """Return each segment's start and the last one's end, in seconds."""
    return np.array([*(segment.start for segment in segments), segments[-1].end])


def skipped_runs(segments: Sequence[Segment], words: range) -> Iterator[tuple[range, slice]]:
    """Yield each run of these words that has no segment, and the segments that lie in its place."""
    said = [(index, each.word) for index, each in enumerate(segments) if each.word != NO_WORD]
    for (left, before), (right, after) in pairwise(
        [(-1, words.start - 1), *said, (len(segments), words.stop)]
    ):
        if after > before + 1:
            yield range(before + 1, after), slice(left + 1, right)


def moved(segments: Sequence[Segment], edges: FloatArray) -> list[Segment]:
    """Return copies of the segments with other `edges_of`."""
    return [
        Segment(x.unit, start, end, x.word, x.fixed, x.foreign, x.doubted, x.confidence, x.score)
        for x, (start, end) in zip(segments, pairwise(edges.tolist()), strict=True)
    ]


def tiers_of(segments: Sequence[Segment], transcript: Transcript) -> Tier:
    """Return the tier of phones, with the tier of words as its parent if there are words."""
    runs: list[list[Segment]] = []
    for segment in segments:
        # Speech that the transcript omits is a part of the pauses around it.
        if runs and _one_pause(runs[-1], segment):
            runs[-1].append(segment)
        else:
            runs.append([segment])
    labels = [run[0].label for run in runs]
    phones = replace(_tier("phones", runs, labels), silence=transcript.silence | {""})
    if not transcript.words:
        return phones
    words = [list(run) for _, run in groupby(segments, key=lambda segment: segment.word)]
    texts = ["" if run[0].word == NO_WORD else transcript.words[run[0].word].text for run in words]
    return replace(phones, parent=_tier("words", words, texts))


def _one_pause(run: Sequence[Segment], following: Segment) -> bool:
    if any(each.is_phone or each.word != NO_WORD for each in (run[0], following)):
        return False
    if following.unit == ANY_SPEECH:
        return True
    # A pause goes on after speech in it, but two that were written stay two.
    return following.label == run[0].label and (run[-1].unit == ANY_SPEECH or not following.label)


def _tier(name: str, runs: Sequence[Sequence[Segment]], labels: Sequence[str]) -> Tier:
    edges = np.array([*(run[0].start for run in runs), runs[-1][-1].end])
    confidences = np.array([run[0].confidence for run in runs[1:]])
    scores = np.array([sum(segment.score for segment in run) / len(run) for run in runs])
    return Tier(name, edges[:-1], edges[1:], tuple(labels), 0.0, edges[-1], confidences, scores)
