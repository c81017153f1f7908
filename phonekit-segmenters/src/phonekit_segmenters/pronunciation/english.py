"""English words from CMUdict, with the reduced forms of connected speech."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from anyascii import anyascii

from phonekit import Pronunciation
from phonekit_segmenters.pronunciation.languages import ENGLISH
from phonekit_segmenters.pronunciation.package_data import package_file
from phonekit_segmenters.pronunciation.pronouncer import (
    MOST_PRONUNCIATIONS,
    Entries,
    Pronouncer,
    ranked,
)

# Forms that CMUdict lacks, or ranks for words said alone. The probabilities are estimates.
_SPOKEN = """
a AH0 1 EY1 .2 | an AH0 N 1 AE1 N .4 N .1 | and AH0 N 1 AE1 N D .7 AH0 N D .7 AE1 N .5 N .2
are ER0 1 AA1 R .8 | or ER0 1 AO1 R 1 | for F ER0 1 F AO1 R .7 | your Y ER0 1 Y AO1 R .8 Y UH1 R .4
you Y UW1 1 Y AH0 .3 | you're Y UH1 R 1 Y ER0 .8 Y AO1 R .6 | our AA1 R 1 AW1 ER0 .7 AW1 R .4
the DH AH0 1 DH IY0 .4 | to T AH0 1 T UW1 .7 T IH0 .5 | of AH0 V 1 AH1 V .5 AH0 .3
at AE1 T 1 AH0 T .7 | as AE1 Z 1 AH0 Z 1 | that DH AE1 T 1 DH AH0 T .7 | than DH AH0 N 1 DH AE1 N .4
but B AH1 T 1 B AH0 T .7 | was W AH0 Z 1 W AH1 Z .6 W AA1 Z .2 | from F R AH1 M 1 F ER0 M .4
can K AH0 N 1 K AE1 N .7 | will W IH1 L 1 W AH0 L .5 AH0 L .1 | would W UH1 D 1 AH0 D .1
he HH IY1 1 IY0 .3 | him HH IH1 M 1 IH0 M .6 | his HH IH1 Z 1 IH0 Z .6 | her HH ER1 1 ER0 .5
have HH AE1 V 1 AH0 V .3 HH AH0 V .3 | has HH AE1 Z 1 AH0 Z .3 HH AH0 Z .3
had HH AE1 D 1 AH0 D .2 HH AH0 D .3 | them DH EH1 M 1 DH AH0 M .8 AH0 M .3
because B IH0 K AH1 Z 1 B IH0 K AO1 Z .5 K AH1 Z .3 | about AH0 B AW1 T 1 B AW1 T .2
probably P R AA1 B AH0 B L IY0 1 P R AA1 B L IY0 .7 P R AA1 L IY0 .3
don't D OW1 N T 1 D OW1 N .8 | going G OW1 IH0 NG 1 G OW1 IH0 N .4 G AH1 N .1
gonna G AH1 N AH0 1 G AA1 N AH0 .5 | yknow Y AH0 N OW1 1 | y'know Y AH0 N OW1 1
um AH1 M 1 | umm AH1 M 1 | uhm AH1 M 1 | erm ER1 M 1 AH1 M 1 | er ER1 1 AH1 .7 | uhh AH1 1
hm HH M 1 M .5 | hmm HH M 1 M .5 | mmm M 1 | mhm M HH M 1 | mm-hmm M HH M 1 | mm-hm M HH M 1
u.s Y UW2 EH1 S 1 | dr D AA1 K T ER0 1 D R AY1 V .3 | vs V ER1 S AH0 S 1
e.g IY2 JH IY1 1 F ER0 IH0 G Z AE1 M P AH0 L .5 | i.e AY2 IY1 1
"""
# Changes that any word may undergo in connected speech, with their probabilities (estimates).
_REDUCTIONS = (
    (re.compile(r"(?<= [SFKPN]) T$|(?<= [NLZV]) D$"), "", 0.2),
    (re.compile(r"(?<= [SFKPN]) T(?= (S|L IY0)$)|(?<= N) D(?= (Z|L IY0)$)"), "", 0.4),
    (re.compile(r"(?<= IH0) NG$"), " N", 0.15),
    (re.compile(r"(?<=1 N) T(?= (ER|AH|IY|IH)0)"), "", 0.2),
)
_LATER_VARIANT = 0.6  # CMUdict gives no probabilities, but tends to put the commonest first
_PREFIX = re.compile(r"[^ (]{0,3}")  # CMUdict is in order by this much of a word, and not by all


class Cmudict(Pronouncer):
    """Looks English words up in CMUdict, in ARPAbet with stress, and adds reduced forms.

    >>> Cmudict().pronounce(["Most"], "eng")["Most"][0].phones
    ('M', 'OW1', 'S', 'T')
    """

    takes_compounds = True

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        found = {word: _entry(word) for word in words if language == ENGLISH}
        return {word: ways for word, ways in found.items() if ways}


def look_up(key: str) -> str:
    """Return the phones on CMUdict's line for a key such as `the` or `the(2)`, or else "".

    >>> look_up("the(2)"), look_up("The")
    ('DH AH1', '')
    """
    return _section(_prefix(key)).get(key, "")


@cache
def cmudict() -> dict[str, str]:
    """Return all of CMUdict, as a mapping from `look_up`'s keys to their phones."""
    return _parsed(_text())


def plain_spelling(word: str) -> str:
    """Return a word as CMUdict spells it: in lower case, without accents or drawling colons."""
    return anyascii(word).lower().replace(":", "")


def letter_names(letters: str) -> Pronunciation:
    """Return the phones of letters said one by one."""
    names = (look_up(f"{letter}.") for letter in re.findall("[a-z]", letters))
    return Pronunciation(tuple(" ".join(names).split()))


def with_reductions(ways: Sequence[Pronunciation]) -> tuple[Pronunciation, ...]:
    """Return the likeliest of the pronunciations and their reduced forms."""
    reduced = [
        Pronunciation(tuple(pattern.sub(change, spelt).split()), p * probability)
        for spelt, p in ((" ".join(phones), p) for phones, p in ways)
        for pattern, change, probability in _REDUCTIONS
        if pattern.search(spelt)
    ]
    return ranked([*ways, *reduced])[:MOST_PRONUNCIATIONS]


def _entry(word: str) -> tuple[Pronunciation, ...]:
    if not re.search("[A-Za-z]", word):
        return ()
    spelt = plain_spelling(word)
    for key in (spelt, f"{spelt}.", spelt.strip("'")):
        if key in _spoken():
            return ranked(_spoken()[key])
        if look_up(key):
            return with_reductions(list(_variants(key)))
    return ()


def _variants(key: str) -> Iterator[Pronunciation]:
    yield Pronunciation(tuple(look_up(key).split()))
    number = 2
    while phones := look_up(f"{key}({number})"):
        yield Pronunciation(tuple(phones.split()), _LATER_VARIANT)
        number += 1


@cache
def _text() -> str:
    """Return CMUdict, which is under a BSD licence. Its package's code is GPL, and never run."""
    return package_file("cmudict", "data/cmudict.dict").read_text(encoding="utf-8")


def _parsed(lines: str) -> dict[str, str]:
    return dict(re.findall(r"^(\S+) ([^#\n]*[^#\s])", lines, re.MULTILINE))


def _prefix(text: str, start: int = 0) -> str:
    return next(_PREFIX.finditer(text, start))[0]


@lru_cache(maxsize=8192)
def _section(prefix: str) -> dict[str, str]:
    """Return the lines that start alike, found by bisection. To parse all would take 60 ms."""
    text = _text()

    def prefix_at(index: int) -> str:
        return _prefix(text, text.rfind("\n", 0, index) + 1)

    start = bisect_left(range(len(text)), prefix, key=prefix_at)
    return _parsed(text[start : bisect_right(range(len(text)), prefix, start, key=prefix_at)])


@cache
def _spoken() -> dict[str, list[Pronunciation]]:
    entries = (entry.split(maxsplit=1) for entry in re.split(r"[|\n]", _SPOKEN.strip()))
    return {
        word: [
            Pronunciation(tuple(phones.split()), float(probability))
            for phones, probability in re.findall(r"(.+?) (1|\.\d)\b", ways)
        ]
        for word, ways in entries
    }
