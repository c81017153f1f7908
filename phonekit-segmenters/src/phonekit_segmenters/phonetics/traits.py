"""What the IPA chart says of a phone. Phones that share traits share what is learned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from phonekit import IntArray
from phonekit_segmenters.phonetics.alphabets import (
    PAUSES,
    RELEASE_ONLY,
    UNRELEASED,
    Alphabet,
    to_ipa,
)

PAUSE = "pause"
UNKNOWN = "unknown"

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


class Sound(NamedTuple):
    label: str
    manner: str
    traits: frozenset[str]
    """All that it may have in common with others, its manner and label included."""
    long: bool = False


@dataclass(frozen=True)
class Notation:
    """How a corpus writes its phones and pauses."""

    alphabet: Alphabet
    silence: frozenset[str] = frozenset()

    def sounds(self, labels: Iterable[str]) -> list[Sound]:
        """What the labels of a recording stand for, in order."""
        sounds, after_pause = [], True
        for label in labels:
            if pause := label in self.silence or label.lower() in PAUSES:
                sounds.append(pause_sound(label))
            else:
                sounds.append(sound_of(label, self.alphabet, after_pause=after_pause))
            after_pause = pause
        return sounds


def pause_sound(label: str) -> Sound:
    return Sound(label, PAUSE, frozenset({f"label {label}", PAUSE, "quiet"}))


@lru_cache(maxsize=4096)
def sound_of(symbol: str, alphabet: Alphabet, *, after_pause: bool = False) -> Sound:
    """What a phone's symbol stands for. One that is in no chart has the manner `UNKNOWN`."""
    own, ipa = f"label {symbol}", to_ipa(symbol, alphabet).replace("c\u0327", "ç")
    letters = [letter for letter in ipa if letter in _MANNER_OF]
    if not letters:
        return Sound(symbol, UNKNOWN, frozenset({own}))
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
    return Sound(symbol, manner, frozenset(traits), long)


def coded(sounds: Sequence[Sound]) -> tuple[list[Sound], IntArray]:
    """The distinct sounds, and which of them each is."""
    codes = {sound: code for code, sound in enumerate(dict.fromkeys(sounds))}
    return list(codes), np.array([codes[sound] for sound in sounds])


def family_of(sound: Sound) -> int:
    """The index of the first of `FAMILIES` that it belongs to, or one past the last."""
    return next((i for i, family in enumerate(FAMILIES) if family in sound.traits), len(FAMILIES))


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
