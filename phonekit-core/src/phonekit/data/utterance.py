"""One recording with what is known about it."""

from dataclasses import dataclass, replace
from functools import cached_property

from phonekit.data.audio import Recording, digest_of
from phonekit.data.tier import Tier
from phonekit.errors import PhonekitError


@dataclass(frozen=True)
class Stretch:
    """Phones known to fill `start` to `end` seconds, such as one word's."""

    start: float
    end: float
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Transcript:
    """A known sequence of labels without their times.

    With `stretches`, the labels are theirs in order, and what lies between them is pause.
    """

    labels: tuple[str, ...]
    stretches: tuple[Stretch, ...] = ()
    silence: frozenset[str] = frozenset({""})


@dataclass(frozen=True, eq=False)
class Utterance:
    id: str
    """The path below the corpus folder, without its suffix."""
    speaker: str | None
    audio: Recording
    reference: Tier | None = None
    """The tier that is learned from and scored against, with the recipe's label map applied."""
    tiers: tuple[Tier, ...] = ()
    """All tiers of its label files, as they were read."""
    transcript: Transcript | None = None
    unlabelled: tuple[tuple[float, float], ...] = ()
    """Spans of speech that the reference leaves empty. Components never see these."""

    @property
    def tier(self) -> Tier:
        """The reference, for code that cannot do without one."""
        if self.reference is None:
            raise PhonekitError(
                f"{self.id} has no timed labels to learn from or to score against. Put a label "
                "file beside each recording, or name the label in corpus.names; 'phonekit check' "
                "shows what is found. To label recordings, use 'phonekit segment' or 'align'."
            )
        return self.reference

    @property
    def original_id(self) -> str:
        """The id of what it is a copy or an excerpt of. Theirs go on after an @."""
        return self.id.partition("@")[0]

    @cached_property
    def labels_digest(self) -> str:
        tiers = self.tiers if self.reference is None else (self.reference, *self.tiers)
        return digest_of([tier.digest for tier in tiers], self.transcript, self.unlabelled)

    def labelled_spans(self) -> list[tuple[float, float]]:
        """The stretches between the unlabelled ones."""
        edges = [0.0, *(time for span in self.unlabelled for time in span), self.audio.duration]
        return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > 1e-3]

    def excerpt(self, start: float, end: float) -> "Utterance":
        """A stretch as an utterance of its own."""
        audio = self.audio.excerpt(start, end)
        reference = self.tier.excerpt(start, end).placed(0.0, audio.duration)
        return replace(
            self,
            id=f"{self.id}@{start:.3f}",
            audio=audio,
            reference=reference,
            tiers=tuple(tier.excerpt(start, end) for tier in self.tiers),
            transcript=None,
            unlabelled=(),
        )
