"""A chain of pronouncers for one language, which gives every word an entry."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phonekit import Pronunciation
from phonekit_segmenters.phonetics import Alphabet, alphabet_of, from_ipa, is_vowel, to_ipa
from phonekit_segmenters.pronunciation.compounds import is_plain, spoken_forms
from phonekit_segmenters.pronunciation.dictionary import Dictionary
from phonekit_segmenters.pronunciation.languages import ENGLISH
from phonekit_segmenters.pronunciation.letter_table import Rules
from phonekit_segmenters.pronunciation.pronouncer import (
    MOST_PRONUNCIATIONS,
    Pronouncer,
    concatenated,
    ranked,
)

_LATER_FORM = 0.6  # how likely a number's next reading is beside the one before: an estimate
_UNSTRESSED = {"AH0": "ə", "ER0": "ɚ"}


class Entry(NamedTuple):
    """A word's pronunciations, and the pronouncers that gave them or their parts."""

    pronunciations: tuple[Pronunciation, ...]
    sources: tuple[Pronouncer, ...] = ()


def lexicon(
    words: Iterable[str], chain: Sequence[Pronouncer], language: str | None
) -> dict[str, Entry]:
    """Return each word's entry from the first pronouncer that knows it, all in one alphabet.

    A number or a word with hyphens that no dictionary has is made of its parts' entries.

    Args:
        words: As they were spelt, with straight apostrophes.
        chain: The pronouncers, in the order in which they are asked.
        language: An ISO 639-3 code, or None.
    """
    words = list(dict.fromkeys(words))
    compounds = [word for word in words if not is_plain(word)]
    found = _ask([each for each in chain if each.takes_compounds], compounds, language)
    forms = {word: _forms(word, language) for word in compounds if word not in found}
    parts = (part for each in forms.values() for form in each for part in form)
    found |= _ask(chain, list(dict.fromkeys([*filter(is_plain, words), *parts])), language)
    found = _in_one_alphabet(found, language)
    for word, each in forms.items():
        found[word] = _compound([[found.get(part, Entry(())) for part in form] for form in each])
    return {word: found.get(word, Entry(())) for word in words}


def _forms(word: str, language: str | None) -> list[list[str]]:
    # English letters say little of how a cut-off word was begun. Elsewhere they are phonetic.
    return [] if language == ENGLISH and word.endswith("-") else spoken_forms(word, language)


def _ask(chain: Sequence[Pronouncer], words: list[str], language: str | None) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for pronouncer in chain:
        if left := [word for word in words if word not in found]:
            with pronouncer.blamed():
                for word, ways in pronouncer.pronounce(left, language).items():
                    if any(isinstance(way.phones, str) for way in ways):
                        raise pronouncer.fault("gave phones as one string, not as a tuple")
                    found.setdefault(word, Entry(ranked(ways), (pronouncer,)))
    return found


def _compound(forms: list[list[Entry]]) -> Entry:
    ways = [
        Pronunciation(phones, probability * _LATER_FORM**rank)
        for rank, parts in enumerate(forms)
        # Each reading of a number must have its place before any has many variants.
        for phones, probability in concatenated(part.pronunciations for part in parts)[
            : max(MOST_PRONUNCIATIONS // len(forms), 1)
        ]
    ]
    sources = (source for parts in forms[:1] for part in parts for source in part.sources)
    return Entry(ranked(ways), tuple(dict.fromkeys(sources)))


def _in_one_alphabet(entries: dict[str, Entry], language: str | None) -> dict[str, Entry]:
    """Write all as the user's files do. Without those, English is ARPAbet and the rest IPA."""
    users = [
        way.phones
        for ways, (source,) in entries.values()
        for way in ways
        if isinstance(source, Dictionary | Rules)
    ]
    if 2 * len(arpabet := list(filter(_is_arpabet, users))) > len(users):
        users = arpabet
    inventory = {phone for phones in users for phone in phones}
    if not inventory and language == ENGLISH:
        inventory = {"AH0"}
    alphabet = alphabet_of(inventory)
    cased = str.upper if any(phone.isupper() for phone in inventory) else str.lower
    stressed = any(phone[-1].isdigit() for phone in inventory)
    is_arpabet = alphabet in ("arpabet", "timit")

    def written(phones: tuple[str, ...], source: Pronouncer) -> tuple[str, ...]:
        own = isinstance(source, Dictionary | Rules)
        if own and (inventory.issuperset(phones) or "".join(phones).isascii()):
            return phones
        if not (is_arpabet and _is_arpabet(phones)):
            phones = _converted(phones, alphabet)
        if not is_arpabet:
            return phones
        bare = (cased(phone) if stressed else cased(phone).rstrip("012") for phone in phones)
        return tuple(
            f"{x}0" if stressed and x.isalpha() and is_vowel(x, alphabet) else x for x in bare
        )

    return {
        word: Entry(ranked(Pronunciation(written(x, sources[0]), p) for x, p in ways), sources)
        for word, (ways, sources) in entries.items()
    }


def _converted(phones: tuple[str, ...], alphabet: Alphabet) -> tuple[str, ...]:
    """Return phones in IPA or upper-case ARPAbet as the nearest symbols of an alphabet."""
    if _is_arpabet(phones):
        phones = tuple(_UNSTRESSED.get(x) or to_ipa(x, "arpabet").replace("g", "ɡ") for x in phones)
    return tuple(symbol for phone in phones for symbol in from_ipa(phone, alphabet))


def _is_arpabet(phones: tuple[str, ...]) -> bool:
    return bool(re.fullmatch(r"([A-Z]{1,3}[012]? )+", " ".join(phones) + " "))
