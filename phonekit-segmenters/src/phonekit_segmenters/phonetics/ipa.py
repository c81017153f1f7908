"""Splitting a word in IPA into its phones."""

import unicodedata

_TIE_BARS = "\u0361\u035c"
_LENGTH_AND_EJECTIVE = ":'’˞"
_PROSODY = "ˈˌ˥˦˧˨˩ꜛꜜ"
_WITHOUT_PROSODY = str.maketrans("", "", _PROSODY)


def split_ipa(word: str) -> list[str]:
    """Return the phones of a word in IPA, in NFC.

    A phone is a letter with its diacritics and modifiers, or letters joined by a tie bar. Stress,
    tone letters, syllable breaks and brackets are dropped. A modifier that begins a word or
    syllable, as in ⁿd, belongs to the letter after it.

    >>> split_ipa("ˈd͡ʒaː.kʰi")
    ['d͡ʒ', 'aː', 'kʰ', 'i']
    """
    phones: list[str] = []
    leading, open_, tied = "", False, False
    for character in unicodedata.normalize("NFD", word):
        category = unicodedata.category(character)
        if category in ("Ll", "Lu", "Lo") or character == "?":  # SAMPA's glottal stop slips in
            if tied:
                phones[-1] += character
            else:
                phones.append(leading + character)
            leading, open_, tied = "", True, False
        elif character in _PROSODY or not _modifies(character):
            open_ = tied = False
        elif open_:
            phones[-1] += character
            tied = tied or character in _TIE_BARS
        else:
            leading += character
    if phones:
        phones[-1] += leading
    return [unicodedata.normalize("NFC", phone) for phone in phones]


def without_prosody(symbol: str) -> str:
    """Return a symbol without IPA's stress marks and tone letters.

    >>> without_prosody("ˈaː˨˦")
    'aː'
    """
    return symbol if symbol.isascii() else symbol.translate(_WITHOUT_PROSODY)


def _modifies(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Mn", "Lm", "Sk") or character in _LENGTH_AND_EJECTIVE
    )
