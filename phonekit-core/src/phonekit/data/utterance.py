"""One recording with what is known about it, and a corpus of those."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from phonekit.data.audio import Recording
from phonekit.data.digests import digest_of
from phonekit.data.tier import Tier
from phonekit.data.transcript import Transcript, Turn
from phonekit.errors import PhonekitError, Problem


@dataclass(frozen=True, eq=False)
class Utterance:
    """A recording with its speaker and labels: what a system learns from and is tested on.

    Args:
        id: Unique in its corpus. In a folder, the path below it without the suffix.
        speaker: None if it is not known.
        audio: The sound.
        reference: The tier that is learned from and scored against, with any label map applied.
        tiers: All tiers of its label files, as they were read.
        transcript: What was said, for an aligner.
        unlabelled: (start, end) in seconds of speech that the reference leaves empty. It is cut
            out before any component sees the utterance.
        turns: What was said, as text with its speakers.
        original_id: The id of the utterance that this is a copy or an excerpt of; by default its
            own. `dataclasses.replace` keeps it, so copies are held out together.

    >>> Utterance("anna/a", "anna", phonekit.read_audio("a.wav")).original_id
    'anna/a'
    """

    id: str
    speaker: str | None
    audio: Recording
    reference: Tier | None = None
    tiers: tuple[Tier, ...] = ()
    transcript: Transcript | None = None
    unlabelled: tuple[tuple[float, float], ...] = ()
    turns: tuple[Turn, ...] = ()
    original_id: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "original_id", self.original_id or self.id)

    @property
    def tier(self) -> Tier:
        """The reference. It is an error if there is none."""
        if self.reference is None:
            raise PhonekitError(
                f"{self.id} has no timed labels to learn from or to score against. Put a label "
                "file beside each recording, or name the label in corpus.names; 'phonekit check' "
                "shows what is found. To label recordings, use 'phonekit segment' or 'align'."
            )
        return self.reference

    @cached_property
    def labels_digest(self) -> str:
        """A hash of all that is known about it besides the audio."""
        tiers = self.tiers if self.reference is None else (self.reference, *self.tiers)
        return digest_of([t.digest for t in tiers], self.transcript, self.unlabelled, self.turns)

    def labelled_spans(self) -> list[tuple[float, float]]:
        """Return (start, end) in seconds of each stretch between the unlabelled ones."""
        edges = [0.0, *(time for span in self.unlabelled for time in span), self.audio.duration]
        return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > 1e-3]

    def excerpt(self, start: float, end: float) -> "Utterance":
        """Return the stretch from `start` to `end` seconds as an utterance of its own."""
        audio = self.audio.excerpt(start, end)
        return replace(
            self,
            id=f"{self.id}@{start:.3f}",
            audio=audio,
            reference=self.tier.excerpt(start, end).placed(0.0, audio.duration),
            tiers=tuple(tier.excerpt(start, end) for tier in self.tiers),
            transcript=None,
            unlabelled=(),
            turns=(),
        )


@dataclass
class Corpus:
    """The `utterances` that were read, the files that were `skipped`, and `notes` for the user.

    `path` is their folder, or None for utterances that were given in memory.
    """

    utterances: list[Utterance]
    skipped: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    path: Path | None = None
