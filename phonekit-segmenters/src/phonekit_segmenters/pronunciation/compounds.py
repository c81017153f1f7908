"""The plain words that a number, a symbol or a word with hyphens is read as."""

import contextlib
import re
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

import regex

from phonekit_segmenters.pronunciation.languages import ENGLISH, language_tag

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

LONGEST_NUMBER = 12
"""In digits. A longer one, like one that starts with 0, is read digit by digit."""

_PLAIN = regex.compile(r"[\p{L}\p{M}'·:\u200c\u200d]+")
_PIECE = (
    r"^[-−](?=[0-9])|\p{Sc}?[0-9]+(?:[.,:][0-9]+)*(?:(?:st|nd|rd|th|'?s)\b)?"
    rf"|{_PLAIN.pattern}|[&+=%@°\p{{Sc}}\p{{N}}]"
)
_STUTTER = re.compile(r"^(?=\w\w|\w-\w-)([^\Waeiouy\d]{1,3})-(\1-)*(?=\1\w)", re.IGNORECASE)
# As in ni3hao3, sik6 and ma²¹⁴. Other digits are numbers or letters, such as a 7 for ʔ.
_TONES = r"(?<=[\p{L}\p{M}])(?:[0-5]{1,3}|6|[⁰¹²³⁴-⁹]+)(?![\d.,:])"
_ZERO_MORPHEME = "(?<=[-=])Ø$|^Ø(?=[-=])"
# The signs of practical spellings, and of the Leipzig Glossing Rules.
_SIGNS = {"||": "ǁ", "|": "ǀ", "!": "ǃ", "?": "ʔ", "@": "ə", "꞉": ":", "=": "-", "+": "-"}
_ENGLISH_SYMBOLS = {
    "&": "and",
    "+": "plus",
    "=": "equals",
    "%": "percent",
    "@": "at",
    "°": "degrees",
    "-": "minus",
    "−": "minus",
    "$": "dollars",
    "£": "pounds",
    "€": "euros",
    "¥": "yen",
    "½": "a half",
    "¼": "a quarter",
    "¾": "three quarters",
    "²": "squared",
}
_MOST_READINGS = 4


def is_plain(word: str) -> bool:
    """Return whether a word has only letters and apostrophes."""
    return bool(_PLAIN.fullmatch(word))


def spoken_forms(word: str, language: str | None) -> list[list[str]]:
    """Return the ways to read a word out as plain words, the likeliest first, or none if unknown.

    >>> spoken_forms("mid-1990s", "eng")[0]
    ['mid', 'nineteen', 'nineties']
    >>> spoken_forms("21", "tur")
    [['yirmi', 'bir']]
    """
    word = re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub("[()<>]", "", word))
    forms = [""]
    for piece in regex.findall(
        _PIECE, _STUTTER.sub("", word) if language == ENGLISH else _bare(word)
    ):
        if is_plain(piece):
            ways = [piece]
        else:
            ways = _english(piece) if language == ENGLISH else _in_language(piece, language)
        forms = [f"{form} {way}" for form in forms for way in dict.fromkeys(ways)][:_MOST_READINGS]
    return [words for form in forms if (words := _PLAIN.findall(form))]


def _bare(word: str) -> str:
    """Return a word that is not English without its tones, and with letters for its signs."""
    if any(map(str.isalpha, word)):
        for sign, letter in _SIGNS.items():
            word = word.replace(sign, letter)
    return regex.sub(f"{_TONES}|{_ZERO_MORPHEME}", "-", word)


def _english(piece: str) -> list[str]:
    match = regex.fullmatch(r"(\p{Sc}?)([0-9.,:]+)(.*)", piece)
    if match is None:
        return [_ENGLISH_SYMBOLS[piece]] if piece in _ENGLISH_SYMBOLS else []
    currency, number, suffix = match.groups()
    number = regex.sub(r",(?=\d{3}(\D|$))", "", number)
    if clock := regex.fullmatch(r"(\d\d?):(\d\d)", number):
        hour, minutes = _say(clock[1]), int(clock[2])
        past = f"oh {_say(clock[2])}" if minutes < 10 else _say(clock[2])
        return [f"{hour} {past}"] if minutes else [f"{hour} o'clock", hour]
    whole, *fractions = regex.split("[.,:]", number)
    ways = _english_integer(whole, year=number == match[2] and not currency)
    if suffix in ("st", "nd", "rd", "th") and len(whole) <= LONGEST_NUMBER:
        return [_say(whole, "spellout-ordinal")]
    if suffix:
        return [regex.sub("y$", "ie", ways[0]) + "s"]
    unit = _ENGLISH_SYMBOLS.get(currency, "")
    unit = unit.removesuffix("s") if whole == "1" else unit
    if unit and len(fractions) == 1 and len(fractions[0]) == 2:
        cents = _say(fractions[0]) if int(fractions[0]) else ""
        ways = [f"{ways[0]} {unit} {cents}", f"{ways[0]} {cents}"]
        return [*ways, f"{_say(whole)} {unit} and {cents} cents"] if cents else ways
    decimals = "".join(f" point {_digits(fraction, ENGLISH)}" for fraction in fractions)
    return [f"{way}{decimals} {unit}" for way in ways]


def _english_integer(digits: str, *, year: bool) -> list[str]:
    singly = _digits(digits, ENGLISH)
    if len(digits) > LONGEST_NUMBER or (len(digits) > 1 and int(digits[0]) == 0):
        return [singly.replace("zero", "oh"), singly]
    cardinal = _say(digits)
    with_and = regex.sub(r"(hundred|thousand) (?!.*(hundred|thousand))", r"\1 and ", cardinal)
    ways = [cardinal, with_and, regex.sub("^one (?=hundred|thousand|million)", "a ", with_and)]
    if year and len(digits) == 4:
        ways.insert(0 if 1100 <= int(digits) < 2100 else 3, _say(digits, "spellout-numbering-year"))
    if digits == "0":
        return [cardinal, "oh"]
    return [*ways, singly] if len(digits) > 2 else ways


def _in_language(piece: str, language: str | None) -> list[str]:
    number = regex.sub(r"[.,](?=\d{3}(\D|$))", "", piece).replace(",", ".")
    if (
        language is None
        or _engine(language) is None
        or not regex.fullmatch(r"[0-9]+(\.[0-9]+)?", number)
    ):
        return []
    if len(number) > LONGEST_NUMBER or regex.match(r"0\d", number):
        return [_digits(number.replace(".", ""), language)]
    ways = [_say(number, language=language)]
    if len(number) == 4:
        ways.append(_say(number, "spellout-numbering-year", language))
    return [way for way in ways if way]


def _digits(digits: str, language: str) -> str:
    return " ".join(_say(digit, language=language) for digit in digits)


def _say(number: str, rules: str = "", language: str = ENGLISH) -> str:
    """Spell a number out by Unicode's rules, or return nothing if they do not cover it."""
    from unicode_rbnf.engine import RbnfError

    if engine := _engine(language):
        with contextlib.suppress(RbnfError):
            return str(
                engine.format_number(Decimal(number), ruleset_names=[rules] if rules else None).text
            )
    return ""


@cache
def _engine(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    tag = language_tag(language)
    return RbnfEngine.for_language(tag) if tag in RbnfEngine.get_supported_languages() else None
