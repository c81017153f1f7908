"""Segmenters that choose among another segmenter's boundaries."""

from collections.abc import Sequence
from typing import Annotated, Self

from phonekit import PhonekitError, Segmenter, Utterance, nested


class Selector(Segmenter):
    """The base of segmenters that keep some of another's boundaries. It fits its parts."""

    candidates: Annotated[Segmenter, "The segmenter that proposes boundaries."] = nested(
        "divergence"
    )

    def __post_init__(self) -> None:
        for part in self._segmenters:
            if isinstance(part, Segmenter) and part.needs_transcript:
                raise PhonekitError(
                    f"The {part.title} needs a transcript, and none is passed on here. "
                    "Use a segmenter that works from the audio alone."
                )

    @property
    def learns(self) -> bool:
        return any(part.learns for part in self._segmenters)

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        for part in self._segmenters:
            if part.learns:
                with part.blamed():
                    part.fit(utterances)
        return self

    @property
    def _segmenters(self) -> list[Segmenter]:
        return [part for _, part in self.parts() if isinstance(part, Segmenter)]
