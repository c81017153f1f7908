"""A user's pronunciation dictionary, in CMUdict's, Montreal Forced Aligner's or HTK's form."""

import re
import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Annotated

from phonekit import PhonekitError, Pronunciation
from phonekit_segmenters.phonetics import is_pause, split_ipa, without_prosody
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer
from phonekit_segmenters.pronunciation.tokens import lower_case, straightened
from phonekit_segmenters.pronunciation.user_files import table_rows

UNKNOWN_SPEECH = "spn"
"""Montreal Forced Aligner's phone for a word that has no pronunciation."""

MOST_LINES = 2_000_000
MOST_VARIANTS = 500
"""The limit on the pronunciations of one word, each of which the aligner has to try."""

_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
_HTK_QUOTING = re.compile(r'^"(.+)"$|^\\(.+)')
_NUMBER = re.compile(r"\d*+[.,]\d++(e[-+]?\d\d?)?|\de[-+]\d\d?", re.IGNORECASE)
_ORDINARY_WORD = re.compile(r"[A-Za-z](?<!\S.)[a-z]{4,}+\W?(?!\S)")
_IPA = re.compile("^/|[\u0250-\u02e9ŋðθβχæ]")
_ALTERNATIVES = re.compile(r" [,;~] |(?<=[/\]])[,;~] ?(?=[/\[])")
_ALTERNATIVES_IN_IPA = re.compile(f"[,;] |{_ALTERNATIVES.pattern}")  # elsewhere `r,` is a phone
_NO_PHONES = (UNKNOWN_SPEECH, ".", "-")
_CONTEXT = re.compile(r" / .*_")
_AFFRICATE = re.compile("t(?=[ʃɕʂ])|d(?=[ʒʑʐ])")
_FIRST_SYLLABLE = "\u0900"  # from here on, a script's single characters may be words
_FEW_LETTERS = 7  # as many as a language may have words of one letter
_LEAST_PROBABILITY = 0.01  # MFA's own floor
_CURE = (
    "Write a word, perhaps a probability, then phones with spaces between them, as in "
    "'cat K AE1 T', and a line for each pronunciation. Other columns need a header: word, "
    "probability, phones."
)


class Dictionary(Pronouncer):
    """Looks words up in the user's dictionary, as spelt and then in any case.

    A line has a word, then perhaps HTK's `[output]` and numbers, of which the first is the
    probability, then phones. A word has as many lines as pronunciations.

    >>> Dictionary(content="the DH AH0\\nthe(2) 0.2 DH IY0").pronounce(["The"], None)["The"][1]
    Pronunciation(phones=('DH', 'IY0'), probability=0.2)
    """

    content: Annotated[str, "The text of the dictionary."]
    takes_compounds = True

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        entries = {}
        for word in words:
            if rows := self._best_lines(word):
                ways = [way for cells in rows for way in self._pronunciations(cells)]
                if len(ways) > MOST_VARIANTS:
                    raise PhonekitError(
                        f"The dictionary has {len(ways):,} pronunciations of '{word[:40]}', and "
                        f"the limit is {MOST_VARIANTS}. Keep the likeliest."
                    )
                if any("|" in way.phones for way in ways):
                    raise PhonekitError(f"The dictionary has a | for '{word[:40]}'. {_CURE}")
                entries[word] = [way for way in ways if way.phones]
        return entries

    def lists_letters(self, words: Sequence[str]) -> bool:
        """Return whether it is an alphabet, which lacks most of a text's running words."""
        letters = sum(len(word) == 1 and word < _FIRST_SYLLABLE for word in self._words)
        alphabet = letters > max(len(self._words) / 2, _FEW_LETTERS)
        return alphabet and 2 * sum(word in self for word in words) < len(words)

    def __contains__(self, word: object) -> bool:
        return bool(self._lines_of(straightened(str(word))))

    def _pronunciations(self, cells: list[str]) -> list[Pronunciation]:
        """Return what a line's cells give: one pronunciation, or several with a mark between."""
        probability, written = _probability_and_phones(cells)
        ways = (_ALTERNATIVES_IN_IPA if self._in_ipa else _ALTERNATIVES).split(written)
        return [Pronunciation(_phones(way.strip(), self._unspaced), probability) for way in ways]

    def _lines_of(self, word: str) -> list[tuple[str, list[str]]]:
        """Return the spelling and other cells of each line that has a word in any case."""
        return self._words.get(lower_case(word)) or self._words.get(lower_case(word, "tur"), [])

    def _best_lines(self, word: str) -> list[list[str]]:
        """Return the cells after the word, of the lines with its very spelling if there are any."""
        lines = self._lines_of(word)
        exact = [cells for spelling, cells in lines if spelling == word]
        return exact or [cells for _, cells in lines]

    @cached_property
    def _rows(self) -> list[tuple[int, list[str]]]:
        """Each line's number and cells, with any probability in a cell of its own."""
        rows = table_rows(self.content, "the dictionary", MOST_LINES)
        if not rows and self.content.strip():
            raise PhonekitError("The dictionary has no line with a word and its phones.")
        # In Kaldi's lexiconp.txt, a probability of 1 stands before the phones with only a space.
        firsts = (cells[1].split()[0] if cells[1:] else "" for _, cells in rows)
        if all(first == "1" or _NUMBER.fullmatch(first) for first in firsts):
            return [(n, [word, *x.split(maxsplit=1), *rest]) for n, (word, x, *rest) in rows]
        return rows

    @cached_property
    def _in_ipa(self) -> bool:
        return any(_IPA.search(cells[-1]) for _, cells in self._rows if cells[1:])

    @cached_property
    def _unspaced(self) -> bool:
        """Whether its pronunciations are words in IPA, with no spaces between their phones."""
        solid = [cells[-1] for _, cells in self._rows if cells[1:] and " " not in cells[-1]]
        words = (x for x in solid if _IPA.search(x) and len(split_ipa(x)) > 2)
        return 2 * len(solid) > len(self._rows) and any(words)

    @cached_property
    def _words(self) -> dict[str, list[tuple[str, list[str]]]]:
        """For each word in lower case, its lines' spellings and their other cells."""
        words: dict[str, list[tuple[str, list[str]]]] = {}
        for line, (word, *cells) in self._rows:
            is_event = word[0] in "[<" and len(cells) == 1  # as Kaldi's `[noise] noise`
            if cells and _CONTEXT.search(cells[-1]):
                raise PhonekitError(f"Line {line} of the dictionary is a rule. Use --rules.")
            if not (is_event or _has_phones(cells, self._unspaced)):
                raise PhonekitError(
                    f"Line {line} of the dictionary has no clear phones for '{word[:40]}'. {_CURE}"
                )
            if not word.isalpha():
                word = straightened(_VARIANT.sub("", _HTK_QUOTING.sub(r"\1\2", word)))
            words.setdefault(lower_case(word), []).append((word, cells))
        return words


def dictionary_lines(word: str, pronunciations: Sequence[Pronunciation]) -> str:
    """Return a word's lines of a dictionary that `Dictionary` reads back."""
    lines = []
    for phones, probability in pronunciations or [Pronunciation((UNKNOWN_SPEECH,))]:
        weight = "" if probability == 1 else f"{probability:.4f}\t"
        lines.append(f"{word}\t{weight}{' '.join(phones)}\n")
    return "".join(lines)


def _has_phones(cells: list[str], unspaced: bool) -> bool:
    """Return whether a line ends in phones, and has only numbers or HTK's output before them."""
    if not cells or (not unspaced and _ORDINARY_WORD.search(cells[-1])):
        return False
    others = list(filterfalse(_is_number_or_output, cells[:-1]))
    return not others or all(map(_may_be_one_phone, (*others, cells[-1])))


def _may_be_one_phone(cell: str) -> bool:
    return " " not in cell and (len(split_ipa(cell)) < 4 or cell[-1].isdigit())  # as uang1


@lru_cache(maxsize=4096)
def _is_number_or_output(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or cell.isdecimal() or cell[0] == "["


def _probability_and_phones(cells: list[str]) -> tuple[float, str]:
    """Return a line's probability, which is 1 if it has none, and the text of its phones."""
    symbols = " ".join(cells).split()
    if len(symbols) > 1 and re.fullmatch(r"\[.*\]", symbols[0]) and symbols[1] != "~":
        del symbols[0]
    numbers = []
    # Whole numbers are phones in SAMPA, unless they have a cell to themselves.
    while len(symbols) > 1 and (
        _NUMBER.fullmatch(symbols[0]) or (symbols[0].isdecimal() and symbols[0] in cells[:-1])
    ):
        numbers.append(float(symbols.pop(0).replace(",", ".")))
    probability = min(max(numbers[0], _LEAST_PROBABILITY), sys.maxsize) if numbers else 1.0
    return probability, " ".join(symbols)


def _phones(written: str, unspaced: bool) -> tuple[str, ...]:
    enclosed = re.fullmatch(r"/(.+)/|\[(.+)\]", written)
    symbols = (enclosed[1] or enclosed[2] if enclosed else written).split()
    symbols = [x for x in symbols if not is_pause(x) and x.lower() not in _NO_PHONES]
    is_word = enclosed or unspaced or (not written.isascii() and len(split_ipa(written)) > 2)
    if len(symbols) == 1 and is_word:
        symbols = _split(symbols[0])
    return tuple(filter(None, map(without_prosody, symbols)))


def _split(word: str) -> list[str]:
    """Return the phones of a word in IPA. Without tie bars, tʃ and its like are taken for one."""
    if "\u0361" in word or "\u035c" in word:
        return split_ipa(word)
    return [x.replace("\u0361", "") for x in split_ipa(_AFFRICATE.sub("\\g<0>\u0361", word))]
