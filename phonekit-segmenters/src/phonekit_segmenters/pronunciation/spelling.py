"""Telling words in ordinary spelling from phones, since phonekit has no dictionary."""

import re
import unicodedata
from collections.abc import Sequence

from phonekit import PhonekitError, Transcript
from phonekit_segmenters.phonetics.ipa import split_ipa

_LONG_SYMBOLS = re.compile(
    r"[bdgptk]cl|ax-h|axr|eng|sil|pau|epi|spn|<.*>|\[.*\]|\+.*\+|.+_[BIES]|.+\d|.*[\u0361\u035c].*",
    re.I,
)
_ENGLISH = re.compile(
    r"[tscwg]h|ck|ou|tion|ing$|[lrt]y$"
    r"|^(of|and|you|your|was|to|is|it|he|we|my|by|had|have|are|for|his|her)$"
)
_IPA_ONLY = re.compile("[\u0250-\u02b8ˈˌː]")
_CURE = "phonekit has no dictionary: convert it with a grapheme-to-phoneme tool"


def check_phones(symbols: Sequence[str], *, file: object) -> None:
    """Refuse a transcript in which many symbols are whole words. Few phones have three letters."""
    words = [symbol for symbol in symbols if _is_word(symbol)]
    if len(words) <= 0.2 * len(symbols):
        return
    if ipa := next(filter(_IPA_ONLY.search, words), "")[:40]:
        raise PhonekitError(
            f"{file} holds whole words in IPA, such as '{ipa}'. "
            f"Put a space between the phones: '{' '.join(split_ipa(ipa))}'."
        )
    raise PhonekitError(
        f"{file} seems to hold words in ordinary spelling, such as '{words[0][:40]}', where "
        f"phones are needed. {_CURE}, and put a space between the phones, as in 'k æ t'."
    )


def check_ipa(words: Sequence[str], *, file: object) -> None:
    """Refuse words that are clearly not IPA. Plain lower-case letters may be, and are let pass."""
    foreign = [word for word in words if _outside_ipa(word)]
    english = [word for word in words if _ENGLISH.search(word)]
    plain = all(word.isascii() for word in words)
    spelled = plain and (len(foreign + english) > max(0.15 * len(words), 1) or "the" in words)
    if spelled or len(foreign) > 0.5 * len(words):
        raise PhonekitError(
            f"{file} seems to hold words in ordinary spelling, such as "
            f"'{(foreign + english)[0][:40]}', where IPA is needed. {_CURE}."
        )


def may_be_spelling(transcript: Transcript) -> bool:
    """Whether several words in a row do without any letter that only IPA has."""
    return len(transcript.stretches) > 3 and all(label.isascii() for label in transcript.labels)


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
