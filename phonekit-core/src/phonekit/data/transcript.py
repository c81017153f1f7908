"""What was said in a recording: turns of text, and words with their pronunciations."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self


class Pronunciation(NamedTuple):
    """One way to say a word: its `phones`, and their `probability` beside the word's other ways.

    >>> Pronunciation(("ð", "ə"), 0.9).phones
    ('ð', 'ə')
    """

    phones: tuple[str, ...]
    probability: float = 1.0


@dataclass(frozen=True)
class Word:
    """A word as it was spelt, with the ways to say it.

    Args:
        text: The spelling, which labels the word in a tier.
        pronunciations: The likeliest first. With none, the word is unknown speech or an event.
        optional: Whether the speaker may have left it out.

    >>> Word("the", (Pronunciation(("ð", "ə")), Pronunciation(("ð", "i"), 0.2))).phones
    ('ð', 'ə')
    """

    text: str
    pronunciations: tuple[Pronunciation, ...] = ()
    optional: bool = False

    @property
    def phones(self) -> tuple[str, ...]:
        """The phones of the first pronunciation."""
        return self.pronunciations[0].phones if self.pronunciations else ()


@dataclass(frozen=True)
class Turn:
    """What one speaker said in one stretch of a recording, as text.

    Args:
        text: As the user wrote it.
        start: In seconds.
        end: In seconds. By default the recording's end.
        speaker: None if it is not known.
        channel: Counted from 1. None stands for the mix of all.
        exact: Whether the times are to be kept, or are rough, as a subtitle's are.

    >>> Turn("Most young rise early.", 0.1, 1.9, speaker="anna").exact
    True
    """

    text: str
    start: float = 0.0
    end: float = math.inf
    speaker: str | None = None
    channel: int | None = None
    exact: bool = True


@dataclass(frozen=True)
class Stretch:
    """The part of a transcript that is known to lie between two times.

    Args:
        start: In seconds.
        end: In seconds.
        labels: Its phones. Without `words`, they fill the stretch from edge to edge.
        words: The words that those phones stand for, if it was made from text.
        exact: Whether the edges are to be kept, or are rough and may move.

    >>> Stretch(0.2, 0.5, ("k", "æ", "t")).labels
    ('k', 'æ', 't')
    """

    start: float
    end: float
    labels: tuple[str, ...]
    words: tuple[Word, ...] = ()
    exact: bool = True


@dataclass(frozen=True)
class Transcript:
    """The phones or words that were said, in order and without their times.

    Args:
        labels: The phones. With `words`, those of each word's first pronunciation, so that an
            aligner which knows nothing of words can still time them.
        stretches: If any, the labels and words are theirs in order, and what lies between two
            stretches is not this speaker's speech.
        silence: The labels that stand for pauses.
        words: The words, if it was made from text.

    >>> Transcript.from_words([Word("at", (Pronunciation(("æ", "t")),))]).labels
    ('æ', 't')
    """

    labels: tuple[str, ...]
    stretches: tuple[Stretch, ...] = ()
    silence: frozenset[str] = frozenset({""})
    words: tuple[Word, ...] = ()

    @classmethod
    def from_words(cls, words: Iterable[Word], silence: frozenset[str] = frozenset({""})) -> Self:
        """Return the transcript of words that may lie anywhere in the recording."""
        words = tuple(words)
        return cls(tuple(phone for word in words for phone in word.phones), (), silence, words)

    @classmethod
    def from_stretches(
        cls, stretches: Iterable[Stretch], silence: frozenset[str] = frozenset({""})
    ) -> Self:
        """Return the transcript of stretches that are in order."""
        parts = tuple(stretches)
        labels = tuple(label for part in parts for label in part.labels)
        return cls(labels, parts, silence, tuple(word for part in parts for word in part.words))
