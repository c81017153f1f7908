"""What the IPA chart says of a phone. Phones that share traits share what is learned."""

from collections.abc import Collection
from typing import NamedTuple

from phonekit_segmenters.alignment.alphabets import (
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


def sound_of(symbol: str, alphabet: Alphabet, silence: Collection[str] = ()) -> Sound:
    """What a symbol stands for. One that is in no chart has the manner `UNKNOWN`."""
    own = f"label {symbol}"
    if symbol in silence or symbol.lower() in PAUSES:
        return Sound(symbol, PAUSE, frozenset({own, PAUSE, "quiet"}))
    ipa = to_ipa(symbol, alphabet).replace("c\u0327", "ç")
    letters = [letter for letter in ipa if letter in _MANNER_OF]
    if not letters:
        return Sound(symbol, UNKNOWN, frozenset({own}))
    manner = _manner(letters, ipa)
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


def family_of(sound: Sound) -> int:
    """The index of the first of `FAMILIES` that it belongs to, or one past the last."""
    return next((i for i, family in enumerate(FAMILIES) if family in sound.traits), len(FAMILIES))


def _manner(letters: list[str], ipa: str) -> str:
    first, last = _MANNER_OF[letters[0]], _MANNER_OF[letters[-1]]
    manner = last if first == "nasal" and last != "vowel" else first
    if first.endswith("stop") and last.endswith(("sibilant", "fricative")):
        manner = "voiced affricate" if first.startswith("voiced") else "affricate"
    if UNRELEASED in ipa and manner in ("stop", "voiced stop"):
        return manner.replace("stop", "closure")
    if RELEASE_ONLY in ipa and manner.endswith(("stop", "affricate")):
        return f"{manner} release".replace("stop ", "")
    return manner
