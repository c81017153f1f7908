"""Epitran's spelling rules for over a hundred languages (Mortensen, Dalmia and Littell, 2018).

They are read from its data files, since importing Epitran takes a second and turns on the root
logger. A map is a cascade of rewrites, then a table of letters, then another cascade.
"""

import csv
import re
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

import regex
from anyascii import anyascii

from phonekit_segmenters.phonetics import split_ipa, without_prosody
from phonekit_segmenters.pronunciation.package_data import package_file

_REWRITE = re.compile(r"(\S+)\s*->\s*(\S+)\s*/\s*(\S*)\s*_\s*(\S*)")
_AS_OURS = str.maketrans("g:", "ɡː", "\u0361\u035c")
_JAMO = re.compile("[\u1100-\u1112\u1161-\u1175\u11a8-\u11c2]")
_NOT_IPA = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}βθχ]")


@cache
def epitran_names(language: str) -> list[str]:
    """Return the names of a language's maps, such as `tur-Latn`, the plainest first."""
    names = (path.stem for path in (_data() / "map").glob(f"{language}-[A-Z]*.csv"))
    return sorted(names, key=lambda name: (len(name), name))


def epitran_map(name: str) -> Callable[[str], tuple[str, ...]]:
    """Return a function from a lower-case word to its phones in IPA.

    >>> epitran_map("tur-Latn")("çocuk")
    ('tʃ', 'o', 'dʒ', 'u', 'k')
    """
    rows = filter(None, csv.reader(_lines(f"map/{name}.csv")[1:]))
    table = {letters: without_prosody(ipa) for letters, ipa in rows}
    letters = regex.compile("|".join(map(regex.escape, sorted(table, key=len, reverse=True))))
    ignored = dict.fromkeys(map(ord, "".join(_lines(f"strip/{name}.csv"))))
    if not any("'" in line for line in [*table, *_lines(f"pre/{name}.txt")]):
        ignored[ord("'")] = None
    before, after = _cascade(f"pre/{name}.txt"), _cascade(f"post/{name}.txt")

    def phones(word: str) -> tuple[str, ...]:
        spelt = _JAMO.sub(_hangul_letter, unicodedata.normalize("NFD", word))
        spelt = before(spelt.translate(ignored))
        ipa = after(letters.sub(lambda match: table[match[0]], spelt))
        ipa = _NOT_IPA.sub(lambda left: anyascii(left[0]).lower(), ipa).replace("'", "")
        return tuple(phone.translate(_AS_OURS) for phone in split_ipa(ipa))

    return phones


def _hangul_letter(jamo: re.Match[str]) -> str:
    """Return the free-standing letter for a part of a Hangul syllable, as the Korean map has it."""
    return unicodedata.lookup(f"HANGUL LETTER {unicodedata.name(jamo[0]).split()[-1]}")


def _cascade(file: str) -> Callable[[str], str]:
    """Compile rules `old -> new / before _ after`, in which 0 is nothing and # the word's edge."""
    classes: dict[str, str] = {}
    rewrites = []
    for line in _lines(file):
        if named := regex.match(r"(::\w+::)\s*=\s*(.+)", line):
            classes[named[1]] = named[2]
        elif line and not line.startswith("%"):
            while regex.search(r"::\w+::", line):
                line = regex.sub(r"::\w+::", lambda name: classes[name[0]], line)
            old, new, before, after = _REWRITE.findall(line)[0]
            before, after = before.replace("#", "^"), after.replace("#", "$")
            new = r"\g<sw2>\g<sw1>" if "<sw1>" in old else new.replace("0", "").replace("\\", "")
            pattern = f"(?P<before>{before})(?:{old.replace('0', '')})(?P<after>{after})"
            rewrites.append((regex.compile(pattern), rf"\g<before>{new}\g<after>"))

    def rewritten(word: str) -> str:
        for pattern, replacement in rewrites:
            word = pattern.sub(replacement, word)
        return word

    return rewritten


def _lines(file: str) -> list[str]:
    path = _data() / file
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return [line.strip() for line in unicodedata.normalize("NFD", text).splitlines()]


@cache
def _data() -> Path:
    return package_file("epitran", "data")
