"""A user's pronunciation dictionary, in CMUdict's, Montreal Forced Aligner's or HTK's form."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from phonekit import PhonekitError, Pronunciation
from phonekit_segmenters.phonetics import is_pause, split_ipa, without_prosody
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer
from phonekit_segmenters.pronunciation.tokens import lower_case, straightened
from phonekit_segmenters.pronunciation.user_files import table_rows

UNKNOWN_SPEECH = "spn"
"""Montreal Forced Aligner's phone for a word that has no pronunciation."""

_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
_HTK_QUOTING = re.compile(r'^"(.+)"$|^\\(.+)')
_NUMBER = re.compile(r"\d*[.,]\d+(e[-+]?\d+)?|\de[-+]\d+", re.IGNORECASE)
_ORDINARY_WORD = re.compile(r"[A-Za-z][a-z]{4,}\W?")
_LEAST_PROBABILITY = 0.01  # MFA's own floor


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
        found = {word: self._cells(word) for word in words}
        return {
            word: [way for way in map(_pronunciation, rows) if way.phones]
            for word, rows in found.items()
            if rows
        }

    def __contains__(self, word: object) -> bool:
        return bool(self._cells(straightened(str(word))))

    def _cells(self, word: str) -> list[list[str]]:
        rows = self._rows.get(lower_case(word)) or self._rows.get(lower_case(word, "tur"), [])
        exact = [cells for spelling, cells in rows if spelling == word]
        return exact or [cells for _, cells in rows]

    @cached_property
    def _rows(self) -> dict[str, list[tuple[str, list[str]]]]:
        """For each word in lower case, its lines' spellings and their other cells."""
        rows: dict[str, list[tuple[str, list[str]]]] = {}
        for line, (word, *cells) in table_rows(self.content):
            if not _has_phones(cells):
                raise PhonekitError(
                    f"Line {line} of the dictionary has no clear phones for '{word[:40]}'. Write a "
                    "word, perhaps a probability, then phones with spaces between them, as in "
                    "'cat K AE1 T'. Other columns need a header: word, probability, phones."
                )
            if not word.isalpha():
                word = straightened(_VARIANT.sub("", _HTK_QUOTING.sub(r"\1\2", word)))
            rows.setdefault(lower_case(word), []).append((word, cells))
        if not rows and self.content.strip():
            raise PhonekitError("The dictionary has no line with a word and its phones.")
        return rows


def dictionary_lines(word: str, pronunciations: Sequence[Pronunciation]) -> str:
    """Return a word's lines of a dictionary that `Dictionary` reads back."""
    lines = []
    for phones, probability in pronunciations or [Pronunciation((UNKNOWN_SPEECH,))]:
        weight = "" if probability == 1 else f"{probability:.4f}\t"
        lines.append(f"{word}\t{weight}{' '.join(phones)}\n")
    return "".join(lines)


def _has_phones(cells: list[str]) -> bool:
    """Whether a line ends in phones, and has only numbers or HTK's output before them."""
    if not cells or _ORDINARY_WORD.fullmatch(cells[-1].split()[-1]):
        return False
    if len(cells) == 1:
        return True
    others = [x for x in cells[:-1] if not (_NUMBER.fullmatch(x) or x.isdecimal() or x[0] == "[")]
    return not others or not any(" " in cell for cell in cells)  # or a phone in each cell


def _pronunciation(cells: list[str]) -> Pronunciation:
    symbols = " ".join(cells).split()
    if len(symbols) > 1 and re.fullmatch(r"\[.*\]", symbols[0]):
        del symbols[0]
    numbers = []
    # Whole numbers are phones in SAMPA, unless they have a cell to themselves.
    while len(symbols) > 1 and (
        _NUMBER.fullmatch(symbols[0]) or (symbols[0].isdecimal() and symbols[0] in cells[:-1])
    ):
        numbers.append(float(symbols.pop(0).replace(",", ".")))
    written = " ".join(symbols)
    if enclosed := re.fullmatch(r"/(.+)/|\[(.+)\]", written):
        symbols = (enclosed[1] or enclosed[2]).split()
    if len(symbols) == 1 and (enclosed or (not written.isascii() and len(split_ipa(written)) > 2)):
        symbols = split_ipa(written)
    phones = [x for x in symbols if not is_pause(x) and x.lower() != UNKNOWN_SPEECH and x != "."]
    probability = max(numbers[0], _LEAST_PROBABILITY) if numbers else 1.0
    return Pronunciation(tuple(filter(None, map(without_prosody, phones))), probability)
