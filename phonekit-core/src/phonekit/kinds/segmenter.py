"""Segmenters: audio, and perhaps a transcript, to a tier."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from phonekit.data import Frames, Recording, Tier, Transcript, Utterance, checked_audio
from phonekit.errors import PhonekitError
from phonekit.kinds.learner import Learner, untrained_parts


class Segmenter(Learner):
    """Maps audio to a tier. Define `segment`; to learn, also `fit`, which must fit its parts.

    Calling it runs `segment`, and checks the result.

    >>> class Halves(Segmenter):
    ...     def segment(self, audio):
    ...         return Tier.from_boundaries([audio.duration / 2], audio.duration)
    >>> Halves()(phonekit.Audio(np.zeros(8000), 8000)).boundaries.tolist()
    [0.5]
    """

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
        """Return a tier from 0 to `audio.duration`. One that only finds boundaries has no labels.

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
    """A segmenter whose boundaries are the peaks of a curve, which others may use too.

    >>> phonekit.segmenter("spectral-change").curve(phonekit.read_audio("a.wav")).values.shape[1]
    1
    """

    def curve(self, audio: Recording) -> Frames:
        """Return one column: the evidence for a boundary at each time, from 0 to 1."""
        raise NotImplementedError


class Aligner(Segmenter):
    """A segmenter that times a known sequence of labels. Define `align`.

    >>> class Even(Aligner):
    ...     def align(self, audio, transcript):
    ...         edges = np.linspace(0, audio.duration, len(transcript.labels) + 1)
    ...         return Tier.from_boundaries(edges[1:-1], audio.duration, labels=transcript.labels)
    >>> Even()(phonekit.Audio(np.zeros(8000), 8000), Transcript(("m", "a"))).boundaries.tolist()
    [0.5]
    """

    @property
    def needs_transcript(self) -> bool:
        return True

    def align(self, audio: Recording, transcript: Transcript) -> Tier:
        """Return a tier of the transcript's labels. The tier of its words is the `parent`."""
        raise NotImplementedError

    def _tier(self, audio: Recording, transcript: Transcript | None) -> Tier:
        if transcript is None:
            raise PhonekitError(f"The {self.title} needs a transcript. Use 'phonekit align'.")
        return self.align(audio, transcript)
