"""ARPAbet, X-SAMPA and IPA: telling them apart, and converting between them."""

import re
import unicodedata
from collections.abc import Collection
from typing import Literal

from phonekit_segmenters.phonetics.pauses import is_pause

Alphabet = Literal["ipa", "arpabet", "timit", "sampa", "x-sampa"]
"""`timit` is ARPAbet with closures. `sampa` is the part of X-SAMPA that older models know."""

UNRELEASED = "\u031a"
"""IPA's mark on a stop that is only a closure."""
RELEASE_ONLY = "\u02d7"
"""Our mark on a stop without its closure, for which IPA has none."""


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


# Symbols that are the same in IPA are left out of these tables.
_ARPABET = _table(
    "aa ɑ  ae æ  ah ʌ  ao ɔ  aw aʊ  ax ə  ax-h ə̥  axr ɚ  ay aɪ  eh ɛ  er ɝ  ey eɪ  ih ɪ  ix ɨ "
    "iy i  ow oʊ  oy ɔɪ  uh ʊ  uw u  ux ʉ  ch tʃ  dh ð  dx ɾ  el l̩  em m̩  en n̩  eng ŋ̩  hh h "
    "hv ɦ  jh dʒ  ng ŋ  nx ɾ̃  q ʔ  r ɹ  sh ʃ  th θ  wh ʍ  y j  zh ʒ"
)
_TIMIT = (
    _ARPABET
    | {f"{stop}cl": stop + UNRELEASED for stop in "ptkbdg"}
    | {stop: _ARPABET.get(stop, stop) + RELEASE_ONLY for stop in [*"ptkbdg", "ch", "jh"]}
)
_SAMPA = _table(
    r"""A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  J ɲ  K ɬ  L ʎ  M ɯ  N ŋ  O ɔ  P ʋ  Q ɒ  R ʁ
    S ʃ  T θ  U ʊ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ  @ ə  { æ  } ʉ  & ɶ  1 ɨ  2 ø  3 ɜ  4 ɾ  5 ɫ  6 ɐ  7 ɤ
    8 ɵ  9 œ  ? ʔ  : ː  ' ʲ  r\ ɹ  R\ ʀ  X\ ħ  ?\ ʕ  h\ ɦ  j\ ʝ  J\ ɟ  K\ ɮ  p\ ɸ  s\ ɕ  z\ ʑ
    G\ ɢ  N\ ɴ  M\ ɰ  s` ʂ  z` ʐ  t` ʈ  d` ɖ  n` ɳ  l` ɭ  r` ɽ  _h ʰ  _w ʷ  _j ʲ  _> ʼ"""
) | {"~": "\u0303", "=": "\u0329"}
_SAMPA_UNIT = re.compile(r"_.|.[\\`]?")
# The rest of Wells (1995), "Computer-coding the IPA: a proposed extension of SAMPA".
_X_SAMPA = (
    _SAMPA
    | _table(
        r"""B\ ʙ  H\ ʜ  I\ ɪ̈  L\ ʟ  O\ ʘ  U\ ʊ̈  l\ ɺ  r\` ɻ  v\ ʋ  x\ ɧ  @\ ɘ  @` ɚ  3\ ɞ  3` ɝ
        <\ ʢ  >\ ʡ  !\ ǃ  |\ ǀ  |\|\ ǁ  =\ ǂ  b_< ɓ  d_< ɗ  J\_< ʄ  g_< ɠ  G\_< ʛ  :\ ˑ  ` ˞
        _G ˠ  _?\ ˤ  _l ˡ  _n ⁿ  " ˈ  % ˌ  ^ ꜛ  ! ꜜ  <R> ↗  <F> ↘  -\ ‿  || ‖"""
    )
    | {
        f"_{code}": chr(int(point, 16))
        for code, point in _table(
            r"""+ 31f  " 308  - 320  / 30c  0 325  = 329  \ 302  ^ 32f  } 31a  ~ 303  A 318  a 33a
            B 30f  c 31c  d 32a  e 334  F 302  H 301  k 330  L 300  M 304  m 33b  N 33c  O 339
            o 31e  q 319  R 30c  r 31d  T 30b  t 324  v 32c  X 306  x 33d"""
        ).items()
    }
    | dict.fromkeys(["-", *(f"_{tone}" for tone in "123456")], "")
    | {"_": "\u0361"}
)
_X_SAMPA_UNIT = re.compile("|".join(map(re.escape, sorted(_X_SAMPA, key=len, reverse=True))))
_TO_X_SAMPA = {ipa: code for code, ipa in reversed(_X_SAMPA.items()) if len(ipa) == 1} | {"ɡ": "g"}
# English has no sound for many of these, which get the nearest that it has.
_TO_ARPABET = {ipa: code for code, ipa in _ARPABET.items()} | _table(
    "ə ah  ɐ ah  ɚ er  ɜ er  ø er  œ er  ɨ ih  ɯ uh  ɤ ah  ʉ uw  y uw  ʏ uh  a aa  ɒ aa  e eh "
    "aj ay  aw aw  ej ey  ɔj oy  ow ow  ɡ g  ɟ g  ɣ g  c k  q k  x hh  χ hh  ç hh  ħ hh  ɦ hh  ɾ r "
    "ʁ r  ɻ r  ɽ r  ɲ n  ɳ n  ɱ m  ɫ l  ʎ l  ɭ l  ʈ t  ʔ t  ɖ d  ʂ sh  ɕ sh  ʐ zh  ʑ zh  ʝ y  ʋ v "
    "o ow  β v  ɸ f  ɥ w  ʍ w"
)


def alphabet_of(symbols: Collection[str]) -> Alphabet:
    """Return the alphabet that phones are written in, by the symbols that only one alphabet has.

    >>> alphabet_of(["DH", "AH0"]), alphabet_of(["D", "@"]), alphabet_of(["ð", "ə"])
    ('arpabet', 'x-sampa', 'ipa')
    """
    phones = {symbol for symbol in symbols if not is_pause(symbol) and symbol != "spn"}
    bare = {_without_stress(symbol) for symbol in phones}
    foreign = [name for name in bare if name not in _TIMIT and not re.fullmatch("[b-df-z]", name)]
    if sum(len(name) > 1 and name in _TIMIT for name in bare) > len(foreign):
        return "timit" if any(name.endswith("cl") for name in bare) else "arpabet"
    written = "".join(phones)
    if written.isascii() and re.search(r"[A-Z\d@{}&?\\`~=]|_[a-z<>^]", written):
        return "x-sampa"
    return "ipa"


def to_ipa(symbol: str, alphabet: Alphabet) -> str:
    r"""Return a symbol of an alphabet in IPA, with its diacritics apart from its letters.

    >>> to_ipa("AY1", "arpabet"), to_ipa(r"r\`", "x-sampa")
    ('aɪ', 'ɻ')
    """
    if alphabet == "x-sampa":
        return _X_SAMPA_UNIT.sub(lambda unit: _X_SAMPA[unit[0]], symbol)
    if alphabet == "sampa":
        return "".join(_SAMPA.get(unit, unit[0]) for unit in _SAMPA_UNIT.findall(symbol))
    if alphabet == "ipa":
        return unicodedata.normalize("NFD", symbol)
    bare = _without_stress(symbol)
    return (_TIMIT if alphabet == "timit" else _ARPABET).get(bare, bare)


def from_ipa(phone: str, alphabet: Alphabet) -> list[str]:
    """Return the symbols of an alphabet that come nearest to a phone in IPA.

    ARPAbet's are in lower case and have no stress.

    >>> from_ipa("tʃʰ", "x-sampa"), from_ipa("tʃʰ", "arpabet"), from_ipa("ts", "arpabet")
    (['tS_h'], ['ch'], ['t', 's'])
    """
    if alphabet == "ipa":
        return [phone]
    characters = unicodedata.normalize("NFD", phone).replace("c\u0327", "ç")
    if alphabet in ("sampa", "x-sampa"):
        return ["".join(_TO_X_SAMPA.get(character, character) for character in characters)]
    letters = "".join(x for x in characters if unicodedata.category(x) == "Ll" or x == "ʔ")
    units = [letters] if letters in _TO_ARPABET else letters
    return [code for unit in units if (code := _TO_ARPABET.get(unit, unit)).isascii()]


def stress_of(symbol: str, alphabet: Alphabet) -> int | None:
    """Return the stress marked on a symbol: 1 primary, 2 secondary, 0 none. None if unmarked.

    >>> stress_of("AH0", "arpabet"), stress_of("ˈa", "ipa"), stress_of("2", "x-sampa")
    (0, 1, None)
    """
    if alphabet in ("arpabet", "timit"):
        return int(symbol[-1]) if symbol.endswith(("0", "1", "2")) else None
    ipa = to_ipa(symbol, alphabet)
    return next((level for level, mark in ((1, "ˈ"), (2, "ˌ")) if mark in ipa), None)


def _without_stress(symbol: str) -> str:
    return symbol.lower().rstrip("012")
