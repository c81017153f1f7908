"""The base class of everything that turns spelling into phones."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from phonekit import Component, Pronunciation

Entries = Mapping[str, Sequence[Pronunciation]]
"""Words with their pronunciations. A word with none is unknown speech."""

MOST_PRONUNCIATIONS = 6
"""How many of a word's combinations of alternatives are kept. Each costs the aligner time."""


class Pronouncer(Component):
    """Gives the pronunciations of the words that it knows, and leaves the rest to the next one.

    >>> class Doubled(Pronouncer):
    ...     def pronounce(self, words, language):
    ...         return {w: [Pronunciation((w[0] + "ː",))] for w in words if w == 2 * w[0]}
    >>> list(Doubled().pronounce(["mm", "no"], None))
    ['mm']
    """

    kind = "pronouncer"
    takes_compounds: ClassVar[bool] = False
    """Whether it is also asked about words with digits or hyphens, before they are taken apart."""
    guesses: ClassVar[bool] = False
    """Whether the words that it pronounces are listed as unknown, for the user to check."""

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        """Return the pronunciations, in IPA or upper-case ARPAbet, of the words that it knows.

        Args:
            words: Distinct words in the case in which they were written, without the punctuation
                around them, in NFC and with straight apostrophes.
            language: An ISO 639-3 code such as `"eng"`, or None if the language is not known.
        """
        raise NotImplementedError


def ranked(pronunciations: Iterable[Pronunciation]) -> tuple[Pronunciation, ...]:
    """Return the distinct pronunciations, the likeliest first and with probability 1."""
    best: dict[tuple[str, ...], float] = {}
    for phones, probability in sorted(pronunciations, key=lambda each: -each.probability):
        if phones:
            best.setdefault(tuple(phones), probability)
    top = max(best.values(), default=1.0)
    return tuple(Pronunciation(phones, probability / top) for phones, probability in best.items())


def concatenated(parts: Iterable[Sequence[Pronunciation]]) -> tuple[Pronunciation, ...]:
    """Return the likeliest ways to say parts in a row, each of which has its alternatives."""
    ways = [Pronunciation(())]
    for part in parts:
        longer = [Pronunciation(a + b, p * q) for a, p in ways for b, q in part]
        ways = heapq.nlargest(MOST_PRONUNCIATIONS, longer, key=lambda way: way.probability)
    return ranked(ways)
