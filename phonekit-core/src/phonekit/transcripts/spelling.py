"""Telling words in ordinary spelling from phones, since phonekit has no dictionary."""

import re
import unicodedata
from collections.abc import Sequence

from phonekit.errors import PhonekitError
from phonekit.transcripts.ipa import split_ipa

_LONG_SYMBOLS = re.compile(
    r"[bdgptk]cl|ax-h|axr|eng|sil|pau|epi|spn|<.*>|\[.*\]|\+.*\+|.+_[BIES]|.*[\u0361\u035c].*", re.I
)
_SPELLING_PAIRS = re.compile("th|sh|ch|wh|ck|gh|qu|ee|oo|ea|ou|ll|ss|tion|ing$")
_SHORT_WORDS = frozenset({"the", "of", "and", "you", "was", "with", "that", "this", "she"})
_CURE = "phonekit has no dictionary: convert it with a grapheme-to-phoneme tool"


def check_phones(symbols: Sequence[str], *, file: object) -> None:
    """Refuse a transcript in which many symbols are whole words. Few phones have three letters."""
    words = [symbol for symbol in symbols if _is_word(symbol)]
    if len(words) > 0.3 * len(symbols):
        raise PhonekitError(
            f"{file} seems to hold words in ordinary spelling, such as '{words[0][:40]}', where "
            f"phones are needed. {_CURE}, and put a space between the phones, as in 'k æ t'."
        )


def check_ipa(words: Sequence[str], *, file: object) -> None:
    """Refuse words that are clearly not IPA. Plain lower-case letters may be, and are let pass."""
    foreign = [word for word in words if _outside_ipa(word)]
    spelled = [word for word in dict.fromkeys(words) if _SPELLING_PAIRS.search(word)]
    spelled += [word for word in dict.fromkeys(words) if word in _SHORT_WORDS]
    plain = all(word.isascii() for word in words)
    if len(foreign) > 0.5 * len(words) or (plain and len(foreign + spelled) > 1):
        raise PhonekitError(
            f"{file} seems to hold words in ordinary spelling, such as "
            f"'{(foreign + spelled)[0][:40]}', where IPA is needed. {_CURE}."
        )


def _is_word(symbol: str) -> bool:
    if _LONG_SYMBOLS.fullmatch(symbol):
        return False
    return len(split_ipa(symbol)) > 2 or unicodedata.east_asian_width(symbol[0]) == "W"


def _outside_ipa(word: str) -> bool:
    """A capital at the start, or letters of another script."""
    letters = [phone[0] for phone in split_ipa(word) if phone[0].isalpha()]
    scripts = ("LATIN", "MODIFIER", "SUPERSCRIPT")
    return any(letter.isupper() for letter in letters[:1]) or any(
        letter not in "βθχɣ" and not unicodedata.name(letter, "").startswith(scripts)
        for letter in letters
    )
