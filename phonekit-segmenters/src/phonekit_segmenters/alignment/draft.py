"""A recording after the first pass, ready to be sharpened or learned from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from phonekit import FloatArray, FrameStream
from phonekit_segmenters.alignment.network_scores import AdaptedScores
from phonekit_segmenters.alignment.refinement import refined
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import ANY_SPEECH, Segment
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.alignment.tokens import Tokens

_REACH = 0.15  # seconds by which the second pass may move a boundary
_MOST_TOKENS = 4000  # of one recording
_PAUSE_SECONDS = 0.25  # of a longer pause, only the ends are learned from


class _Centred(FrameStream):
    def __init__(self, frames: FrameStream, mean: FloatArray) -> None:
        self.grid, self._frames, self._mean = frames.grid, frames, mean

    def read(self, start: int, stop: int) -> FloatArray:
        return self._frames.read(start, stop) - self._mean


def centred(frames: FrameStream, segments: Sequence[Segment]) -> FrameStream:
    """Return the frames less their mean over the phones, which is the channel's and speaker's."""
    phones = [each for each in segments if each.is_phone]
    if not phones:
        return frames
    return _Centred(frames, Tokens.cut(frames, _thinned(phones)).rows.mean(axis=0))


def _thinned(segments: Sequence[Segment]) -> Sequence[Segment]:
    return segments[:: -(-len(segments) // _MOST_TOKENS)]


@dataclass(frozen=True, eq=False)
class Draft:
    """The network's `scores` of a recording, its best path, and features for Gaussian models."""

    scores: StateScores
    segments: list[Segment]
    frames: FrameStream

    def sharpened(self, tied: TiedModels | None) -> list[Segment]:
        """Return the segments after the second pass, with or without Gaussian models."""
        return refined(self.segments, AdaptedScores(self.scores, self.frames, tied), reach=_REACH)

    def tokens(self, segments: Sequence[Segment]) -> Tokens:
        """Return a sample of the segments, less what is unknown speech or deep in a pause."""
        kept = []
        for each in _thinned(segments):
            if each.is_phone or each.end - each.start < 2 * _PAUSE_SECONDS:
                kept.append(each)
            else:
                kept.append(replace(each, end=each.start + _PAUSE_SECONDS))
                kept.append(replace(each, start=each.end - _PAUSE_SECONDS))
        return Tokens.cut(self.frames, [each for each in kept if each.sound != ANY_SPEECH])
