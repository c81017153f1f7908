"""The manner, place and other traits of a phone, from the IPA chart.

An acoustic model shares what it learns between phones with common traits. Model files store the
traits by name, so a symbol's traits must stay as they are.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from phonekit import IntArray
from phonekit_segmenters.phonetics.alphabets import RELEASE_ONLY, UNRELEASED, Alphabet, to_ipa
from phonekit_segmenters.phonetics.pauses import is_pause

PAUSE = "pause"
"""The manner of a pause."""
UNKNOWN = "unknown"
"""The manner of a symbol that is in no chart."""

_MANNERS = {
    "stop": "ptʈckqʡʘǀǃǂǁ",
    "voiced stop": "bdɖɟɡgɢɓɗʄɠʛ",
    "glottal stop": "ʔ",
    "affricate": "ʦʧʨ",
    "voiced affricate": "ʣʤʥ",
    "sibilant": "sʃʂɕ",
    "voiced sibilant": "zʒʐʑ",
    "fricative": "ɸfθçxχħɬʜɧ",
    "voiced fricative": "βvðʝɣʁɮ",
    "aspirate": "hɦʍ",
    "nasal": "mɱnɳɲŋɴ",
    "tap": "ɾɽɺⱱrʀʙ",
    "lateral": "lɭʎʟɫ",
    "glide": "jwɥɰʋɹɻʕʢ",
    "vowel": "iyɨʉɯuɪʏʊeøɘɵɤoəɚɛœɜɝɞʌɔæɐaɶɑɒ",
}
_PLACES = {
    "labial": "pbɓʘɸβfvmɱʙⱱʋwʍɥ",
    "alveolar": "tdɗǀǃǁʦʣszθðɬɮnɾɺrlɫ",
    "postalveolar": "ʈɖʧʤʃʒʂʐɳɽɭ",
    "palatal": "cɟʄǂʨʥɕʑçʝɲʎ",
    "velar": "kɡgɠxɣɧŋʟɰ",
    "guttural": "qɢʛʡχʁħʕʜʢɴʀ",
    "close": "iyɨʉɯuɪʏʊjwɥɰ",
    "close-mid": "ɪʏʊeøɘɵɤoəɚ",
    "open-mid": "əɚɛœɜɝɞʌɔæɐ",
    "open": "æɐaɶɑɒʕ",
    "front": "iyɪʏeøɛœæɶjɥ",
    "back": "ɯuʊɤoʌɔɑɒwɰɫ",
    "rounded": "yʉuʏʊøɵoœɞɔɶɒwɥ",
    "rhotic": "ɚɝɹɻ",
}
_MANNER_OF = {letter: manner for manner, letters in _MANNERS.items() for letter in letters}
_WITH_CLOSURE = ("stop", "voiced stop", "affricate", "voiced affricate")
FAMILIES = {
    "quiet": (PAUSE, "closure"),
    "vocalic": ("vowel", "glide", "lateral"),
    "sonorant": ("nasal", "tap", "lateral", "glide"),
    "noise": ("sibilant", "fricative", "aspirate", "release", "affricate release"),
    "plosive": ("stop", "affricate", "glottal stop"),
}
"""Broad classes of phones, each with its manners."""


class Unit(NamedTuple):
    """An acoustic unit, which is a phone or a pause, described phonetically.

    Args:
        label: Its symbol, as the user wrote it.
        manner: Its manner of articulation with its voicing, such as `voiced stop` or `vowel`.
        traits: All that it may share with other phones: manner, place, height, rounding, label.
        long: Whether it is a long phone, a geminate or a diphthong.

    >>> "labial" in unit_of("b", "ipa").traits
    True
    """

    label: str
    manner: str
    traits: frozenset[str]
    long: bool = False


@dataclass(frozen=True)
class Notation:
    """How a corpus writes its phones and pauses.

    Args:
        alphabet: That of its phones.
        silence: Its labels for pauses, besides the usual `PAUSES`.

    >>> [unit.manner for unit in Notation("arpabet").units(["sil", "T", "AA1", "T"])]
    ['pause', 'release', 'vowel', 'stop']
    """

    alphabet: Alphabet
    silence: frozenset[str] = frozenset()

    def units(self, labels: Iterable[str]) -> list[Unit]:
        """Return the unit of each of a recording's labels, which are in order."""
        units, after_pause = [], True
        for label in labels:
            if pause := label in self.silence or is_pause(label):
                units.append(pause_unit(label))
            else:
                units.append(unit_of(label, self.alphabet, after_pause=after_pause))
            after_pause = pause
        return units


def pause_unit(label: str) -> Unit:
    """Return the unit of a pause that has this label.

    >>> pause_unit("sil").manner
    'pause'
    """
    return Unit(label, PAUSE, frozenset({f"label {label}", PAUSE, "quiet"}))


@lru_cache(maxsize=4096)
def unit_of(symbol: str, alphabet: Alphabet, *, after_pause: bool = False) -> Unit:
    """Return the unit of a phone. A symbol that is in no chart has the manner `UNKNOWN`.

    Args:
        symbol: The phone.
        alphabet: That of the symbol.
        after_pause: Whether a pause comes before it, which hides a voiceless stop's closure.

    >>> unit_of("dZ", "x-sampa").manner
    'voiced affricate'
    """
    own, ipa = f"label {symbol}", to_ipa(symbol, alphabet).replace("c\u0327", "ç")
    letters = [letter for letter in ipa if letter in _MANNER_OF]
    if not letters:
        return Unit(symbol, UNKNOWN, frozenset({own}))
    manner = _manner(letters, ipa, after_pause=after_pause)
    plain = manner.removeprefix("voiced ")
    # An affricate sounds like the place of its second half, and a diphthong starts at its first.
    main = letters[0] if manner == "vowel" else letters[-1]
    traits = {own, manner, f"any {plain}", f"{manner} {''.join(letters)}"}
    traits |= {family for family, members in FAMILIES.items() if plain in members}
    traits |= {place for place, members in _PLACES.items() if main in members}
    traits |= {mark for mark in ipa if mark in "ʰʷʲ\u0303"}
    if manner != plain:
        traits.add("voiced")
    long = "ː" in ipa or (len(letters) > 1 and (manner == "vowel" or letters[0] == letters[1]))
    return Unit(symbol, manner, frozenset(traits), long)


@lru_cache(maxsize=4096)
def is_vowel(symbol: str, alphabet: Alphabet) -> bool:
    """Return whether a symbol of an alphabet is a vowel or a diphthong.

    >>> is_vowel("AY1", "arpabet"), is_vowel("y", "timit"), is_vowel("y", "ipa")
    (True, False, True)
    """
    ipa = to_ipa(symbol, alphabet)
    letters = [letter for letter in ipa if letter.isalpha() and letter not in "ːˑˈˌ"]
    spelt_out = any(_MANNER_OF.get(x, "glide") not in ("vowel", "glide") for x in letters)
    non_syllabic = "\u032f" in ipa and len(letters) == 1
    vowel = unit_of(symbol, alphabet).manner == "vowel"
    return vowel and not (spelt_out or non_syllabic or is_pause(symbol) or symbol[0] in "<[(")


def coded(units: Sequence[Unit]) -> tuple[list[Unit], IntArray]:
    """Return the distinct units, and each unit's index among them: (len(units),).

    >>> coded([unit_of(symbol, "ipa") for symbol in "aba"])[1].tolist()
    [0, 1, 0]
    """
    codes = {unit: code for code, unit in enumerate(dict.fromkeys(units))}
    return list(codes), np.array([codes[unit] for unit in units])


def family_of(unit: Unit) -> int:
    """Return the index of the first of `FAMILIES` that a unit is in, or one past the last.

    >>> list(FAMILIES)[family_of(unit_of("m", "ipa"))]
    'sonorant'
    """
    return next((i for i, family in enumerate(FAMILIES) if family in unit.traits), len(FAMILIES))


def _manner(letters: list[str], ipa: str, *, after_pause: bool) -> str:
    first, last = _MANNER_OF[letters[0]], _MANNER_OF[letters[-1]]
    manner = last if first == "nasal" and last != "vowel" else first
    if first.endswith("stop") and last.endswith(("sibilant", "fricative")):
        manner = "voiced affricate" if first.startswith("voiced") else "affricate"
    if UNRELEASED in ipa and manner in ("stop", "voiced stop"):
        return manner.replace("stop", "closure")
    # A silent closure cannot be told from the pause before it, and is left to that pause.
    unheard = after_pause and manner in ("stop", "affricate")
    if unheard or (RELEASE_ONLY in ipa and manner in _WITH_CLOSURE):
        return f"{manner} release".replace("stop ", "")
    return manner
