"""Segmenters: audio, and perhaps a transcript, to a tier."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from phonekit.data import Frames, Recording, Tier, Transcript, Utterance, checked_audio
from phonekit.errors import PhonekitError
from phonekit.kinds.learner import Learner, untrained_parts


class Segmenter(Learner):
    """Define `segment`; to learn, also `fit`, which must fit the parts that it holds."""

    kind: ClassVar[str] = "segmenter"

    @property
    def learns(self) -> bool:
        """Whether it must be fitted before it can segment."""
        return type(self).fit is not Segmenter.fit or bool(untrained_parts(self))

    @property
    def needs_transcript(self) -> bool:
        """Whether it must be called with a transcript, as an aligner is."""
        return False

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        """Learn from training utterances. By default it fits the parts that it holds."""
        for part in untrained_parts(self):
            part.learn_from(utterances)
        return self

    def learn_from(self, utterances: Sequence[Utterance]) -> None:
        with self.blamed():
            self.fit(utterances)

    def segment(self, audio: Recording) -> Tier:
        """A tier from zero to `audio.duration`, with empty labels if it only finds boundaries.

        `audio` may be hours long: `audio.blocks()` reads it in parts, `audio.loaded()` whole.
        """
        raise NotImplementedError

    def __call__(self, audio: Recording, transcript: Transcript | None = None) -> Tier:
        checked_audio(audio)
        with self.blamed():
            tier = self._tier(audio, transcript)
            edges = np.column_stack([tier.starts, tier.ends]).ravel()
        inside = (edges >= 0).all() and (edges <= audio.duration + 1e-3).all()
        if not inside or (np.diff(edges) < 0).any() or (tier.ends <= tier.starts).any():
            raise self.fault("returned intervals that are empty, out of order or outside the audio")
        return tier

    def _tier(self, audio: Recording, transcript: Transcript | None) -> Tier:
        return self.segment(audio)


class CurveSegmenter(Segmenter):
    """A segmenter whose boundaries are the peaks of a curve, which others may use too."""

    def curve(self, audio: Recording) -> Frames:
        """One column: the evidence for a boundary at each time, from 0 to 1."""
        raise NotImplementedError


class Aligner(Segmenter):
    """A segmenter that times a known sequence of labels. Define `align`."""

    @property
    def needs_transcript(self) -> bool:
        return True

    def align(self, audio: Recording, transcript: Transcript) -> Tier:
        raise NotImplementedError

    def _tier(self, audio: Recording, transcript: Transcript | None) -> Tier:
        if transcript is None:
            raise PhonekitError(f"The {self.title} needs a transcript. Use 'phonekit align'.")
        return self.align(audio, transcript)
