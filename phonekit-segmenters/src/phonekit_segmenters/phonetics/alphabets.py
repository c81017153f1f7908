"""ARPAbet and SAMPA symbols as IPA, and which of the three a set of symbols is written in."""

import re
import unicodedata
from collections.abc import Collection
from typing import Literal

Alphabet = Literal["ipa", "arpabet", "timit", "sampa"]

PAUSES = frozenset({"", "sil", "sp", "pau", "h#", "epi", "<sil>", "<p:>", "<p>", "_", "#", "..."})
"""What stands for a pause in any alphabet, in lower case."""

UNRELEASED = "\u031a"
RELEASE_ONLY = "\u02d7"  # IPA has no mark for a stop without its closure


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


def alphabet_of(symbols: Collection[str]) -> Alphabet:
    """The alphabet of an inventory, by the symbols that only one of them has."""
    phones = {symbol for symbol in symbols if symbol.lower() not in PAUSES}
    bare = {_without_stress(symbol) for symbol in phones}
    foreign = [name for name in bare if name not in _TIMIT and not re.fullmatch("[b-df-z]", name)]
    if sum(len(name) > 1 and name in _TIMIT for name in bare) > len(foreign):
        return "timit" if any(name.endswith("cl") for name in bare) else "arpabet"
    if all(symbol.isascii() for symbol in phones) and re.search(r"[A-Z\d@{}&?]", "".join(phones)):
        return "sampa"
    return "ipa"


def to_ipa(symbol: str, alphabet: Alphabet) -> str:
    """A symbol in IPA, with its diacritics apart from its letters."""
    if alphabet == "sampa":
        return "".join(_SAMPA.get(unit, unit[0]) for unit in _SAMPA_UNIT.findall(symbol))
    if alphabet == "ipa":
        return unicodedata.normalize("NFD", symbol)
    bare = _without_stress(symbol)
    return (_TIMIT if alphabet == "timit" else _ARPABET).get(bare, bare)


def _without_stress(symbol: str) -> str:
    return symbol.lower().rstrip("012")
