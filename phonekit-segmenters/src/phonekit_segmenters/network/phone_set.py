"""The phones that the acoustic network knows, and which of its states stand for any other."""

import unicodedata
from functools import lru_cache

from phonekit_segmenters.phonetics import RELEASE_ONLY, UNRELEASED

_VOWELS = "i ɪ e ɛ æ a ɑ ɔ o ʊ u ʌ ə ɚ ɨ y ø aɪ aʊ ɔɪ eɪ oʊ"
_PLOSIVES = "p b t d k ɡ ts tʃ dʒ"
_OTHERS = "ʔ f v θ ð s z ʃ ʒ x ʁ h ç m n ɲ ŋ l r ɾ ɹ j w"

VOWELS, PLOSIVES = tuple(_VOWELS.split()), tuple(_PLOSIVES.split())
PHONES = (*VOWELS, *PLOSIVES, *_OTHERS.split())
PARTS = 3
"""A phone's states: beginning, middle and end. A plosive has two of closure and one of release."""

NON_SPEECH = 0
STATES = 1 + PARTS * len(PHONES)
"""Non-speech is the first state, and the parts of each phone follow."""

# The rest of the IPA chart, each with its nearest phones by place and manner, the nearest first.
_CHART = """
    ʉ u ɨ y, ɯ ɨ u, ʏ y ɪ ø, ɘ ə ɨ, ɵ ø ʊ ə, ɤ ʌ o ɨ, œ ø ɛ, ɜ ə ʌ ɚ, ɝ ɚ, ɞ ø ʌ, ɐ ʌ a ə, ɶ a ø,
    ɒ ɔ ɑ, ᵻ ɪ ɨ, ᵿ ʊ ɨ, ai aɪ, au aʊ, ɑɪ aɪ, ɑʊ aʊ, ɔi ɔɪ, oi ɔɪ, oɪ ɔɪ, ei eɪ, ɛɪ eɪ, ou oʊ,
    əʊ oʊ, aj aɪ, aw aʊ, ej eɪ, ow oʊ, ɔj ɔɪ, əw oʊ,
    g ɡ, ʈ t, ɖ d, c k tʃ t, ɟ ɡ dʒ d, q k, ɢ ɡ, ʡ ʔ, ɓ b, ɗ d, ʄ dʒ ɡ, ɠ ɡ, ʛ ɡ,
    ʘ p, ǀ t ts, ǃ k t, ǂ k tʃ, ǁ k ts, ʦ ts, ʧ tʃ, ʨ tʃ ts, ʤ dʒ, ʥ dʒ, ʣ dʒ ts,
    tɕ tʃ ts, tʂ tʃ, ʈʂ tʃ, cç tʃ, dʑ dʒ, dʐ dʒ, ɖʐ dʒ, ɟʝ dʒ, dz dʒ ts, tɬ tʃ k,
    ɸ f h, β v b w, ʂ ʃ, ʐ ʒ ɹ, ɕ ʃ ç s, ʑ ʒ z, ʝ j ʒ, ɣ ʁ ɡ, χ x ʁ, ħ h x, ʕ ʁ ɑ ʔ, ʜ h x,
    ʢ ʁ ʔ, ɦ h, ɧ x ʃ, ɬ ç ʃ θ, ɮ ʒ l, ʍ w h, ɱ m, ɳ n, ɴ ŋ n, ʙ r b, ʀ ʁ r, ⱱ v ɾ, ɽ ɾ ɹ,
    ɺ ɾ l, ɫ l, ɭ l, ʎ l j, ʟ l w, ʋ v w, ɻ ɹ, ɰ w ɨ ʁ, ɥ y j w
"""
_NEAREST = {phone: nearest for phone, *nearest in map(str.split, _CHART.split(","))}
_NEAREST |= {phone: [phone] for phone in PHONES}


@lru_cache(maxsize=4096)
def states_of(phone: str) -> tuple[tuple[int, ...], ...]:
    """Return the states that may stand for each of a phone's three parts, the nearest first.

    A diphthong or cluster begins as its first letter and ends as its last. Diacritics are
    ignored, but for those of a plosive's closure or release alone.

    Args:
        phone: In IPA, or "" for non-speech. One with no IPA letter gets no states.

    >>> states_of("i"), states_of("iɛː")
    (((1,), (2,), (3,)), ((1,), (2,), (12,)))
    """
    if not phone:
        return ((NON_SPEECH,),) * PARTS
    spelt = unicodedata.normalize("NFD", phone).replace("c\u0327", "ç")
    letters = "".join(letter for letter in spelt if letter in _NEAREST)
    if not letters:
        return ((),) * PARTS
    units = [letters] * PARTS if letters in _NEAREST else _units(letters)
    parts = (0, 1, 2)
    if _NEAREST[units[0]][0] in PLOSIVES and UNRELEASED in spelt:
        parts = (0, 1, 1)
    elif RELEASE_ONLY in spelt:
        units, parts = [units[-1]] * PARTS, (2, 2, 2)
    return tuple(
        tuple(1 + PARTS * PHONES.index(nearest) + part for nearest in _NEAREST[unit])
        for unit, part in zip(units, parts, strict=True)
    )


def _units(letters: str) -> list[str]:
    """Return the letter, or known pair of letters, for each part of a longer symbol."""
    first = letters[:2] if letters[:2] in _NEAREST else letters[0]
    last = letters[-2:] if letters[-2:] in _NEAREST else letters[-1]
    prenasalised = _NEAREST[last][0] in PLOSIVES
    return [first, last if prenasalised else first, last]
