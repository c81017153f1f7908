"""Segmenters that choose among another segmenter's boundaries."""

from typing import Annotated

from phonekit import PhonekitError, Segmenter, nested


class Selector(Segmenter):
    """The base of segmenters that keep some of another's boundaries. It fits its parts."""

    candidates: Annotated[Segmenter, "The segmenter that proposes boundaries."] = nested(
        "divergence"
    )

    def __post_init__(self) -> None:
        for _, part in self.parts():
            if isinstance(part, Segmenter) and part.needs_transcript:
                raise PhonekitError(
                    f"The {part.title} needs a transcript, and none is passed on here. "
                    "Use a segmenter that works from the audio alone."
                )
