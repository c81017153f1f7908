"""A recording after the first pass, ready to be sharpened or learned from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phonekit import FloatArray, FrameStream, Grid
from phonekit_segmenters.alignment.adapted_scores import AdaptedScores
from phonekit_segmenters.alignment.corrections import shifted
from phonekit_segmenters.alignment.phone_tokens import Tokens
from phonekit_segmenters.alignment.refinement import refined
from phonekit_segmenters.alignment.scores import Spooled, StateScores
from phonekit_segmenters.alignment.segment import ANY_SPEECH, NO_WORD, Segment
from phonekit_segmenters.alignment.spectra import Spectra, spectra_of
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.phonetics import PAUSE, Alphabet

# The network's weight and the deviation of durations. A dictionary's phones may be hardly said,
# where transcribed ones were heard. Chosen on TIMIT's dr1 to dr3 and VoxAngeles's a to e.
_FROM_SPELLING, _FROM_PHONES = (0.08, 0.36), (0.045, 0.3)
# ARPAbet follows TIMIT, which cuts speech close. Field corpora leave it so many seconds more.
# Chosen on VoxAngeles's a to e and Griko's utterances below 100.
_MARGINS = {f"{PAUSE}|": -0.005, f"|{PAUSE}": 0.005}
_REACH = 0.4  # seconds by which the second pass may move a boundary
_MOST_TOKENS = 4000  # of one recording
_PAUSE_SECONDS = 0.25  # of a longer pause, only the ends are learned from


class _Centred(FrameStream):
    """Frames less a mean, on a grid where each time gets the nearest of them."""

    def __init__(self, frames: FrameStream, mean: FloatArray, grid: Grid) -> None:
        self._frames, self._mean, self.grid = frames, mean, grid

    def read(self, start: int, stop: int) -> FloatArray:
        if self.grid == self._frames.grid:
            return self._frames.read(start, stop) - self._mean
        rows = self._frames.grid.nearest(self.grid.part(start, stop).times)
        return np.asarray(self._frames.read(rows[0], rows[-1] + 1)[rows - rows[0]] - self._mean)


def _thinned(segments: Sequence[Segment]) -> Sequence[Segment]:
    return segments[:: -(-len(segments) // _MOST_TOKENS)]


@dataclass(frozen=True, eq=False)
class Draft:
    """The network's `scores` of a recording, its best path, and what the second pass reads."""

    scores: StateScores
    segments: list[Segment]
    spectra: Spectra
    alphabet: Alphabet

    @classmethod
    def of(
        cls,
        power: FrameStream,
        scores: StateScores,
        segments: list[Segment],
        features: FrameStream | None,
        alphabet: Alphabet,
    ) -> Self:
        """Measure the `spectrogram`. Any `features` take the place of the cepstra.

        Their mean over the phones is taken out, since it is the speaker's and the channel's.
        """
        spectra = spectra_of(power)
        frames = Spooled.of(features) if features else spectra.cepstra
        phones = _thinned([each for each in segments if each.is_phone] or segments)
        mean = Tokens.cut(frames, phones).rows.mean(axis=0)
        centred = _Centred(frames, mean, spectra.cepstra.grid)
        return cls(scores, segments, replace(spectra, cepstra=centred), alphabet)

    def sharpened(self, tied: TiedModels | None) -> list[Segment]:
        """Return the segments after the second pass, with or without Gaussian models."""
        spelt = any(segment.word != NO_WORD for segment in self.segments)
        weight, deviation = _FROM_SPELLING if spelt else _FROM_PHONES
        scores = AdaptedScores(self.scores, self.spectra, tied, weight)
        segments = refined(self.segments, scores, reach=_REACH, deviation=deviation)
        return segments if self.alphabet in ("arpabet", "timit") else shifted(segments, _MARGINS)

    def tokens(self, segments: Sequence[Segment]) -> Tokens:
        """Return a sample of the segments, less unknown speech and the middle of long pauses."""
        kept = []
        for each in _thinned(segments):
            if each.unit == ANY_SPEECH or (each.foreign and each.fixed):
                continue
            if each.is_phone or each.end - each.start < 2 * _PAUSE_SECONDS:
                kept.append(each)
            else:
                kept.append(replace(each, end=each.start + _PAUSE_SECONDS))
                kept.append(replace(each, start=each.end - _PAUSE_SECONDS))
        return Tokens.cut(self.spectra.cepstra, kept)
