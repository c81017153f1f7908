"""Telling whether transcripts are phones, words in IPA, English or other spelling."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import regex

from phonekit_segmenters.phonetics import (
    alphabet_of,
    is_pause,
    is_vowel,
    split_ipa,
    without_prosody,
)
from phonekit_segmenters.pronunciation.english import look_up
from phonekit_segmenters.pronunciation.languages import FOREIGN_WORDS
from phonekit_segmenters.pronunciation.tokens import straightened, tokenise

Reading = Literal["phones", "ipa", "english", "spelling"]

_ENCLOSED = re.compile(r"/([^/]++)/|\[(?=.*?(?:\s.\s|[^\0-\x7f]))([^\[\]]++)\]", re.DOTALL)
_LANGUAGE_FLAG = re.compile(r"\([a-z]{2,3}(-[a-z]+)*\)")
_MARKS = re.compile(r"[|‖‿.;!…\-–—\"'“”‘’«»♪]+")
_LONG_SYMBOL = re.compile(
    r"[bdgptk]cl|ax-h|axr|eng|spn|<.*>|\[.*\]|\+.*\+|.+_[BIES]|[^\W\d_]{1,4}\d|.*[\u0361\u035c].*",
    re.IGNORECASE,
)
# A number, or a syllable with a tone number. A phone with one starts with its vowel.
_NUMBERED_WORD = re.compile(r"\d\d|^[b-df-hj-np-twxz]{1,3}[aeiou][a-z]*\d$")
_DIGIT_AFTER_LETTER = re.compile("[a-z][0-9⁰¹²³⁴-⁹]")
_WITH_TONE = re.compile(r"(?<!\S)[^\s⁰¹²³⁴-⁹˥-˩]++(?=[⁰¹²³⁴-⁹˥-˩])")
_OTHER_SCRIPT = regex.compile(r"(?![βθχε])[^\P{L}\p{Latin}\p{Lm}]")
_CAPITAL = regex.compile(r"\W*+\p{Lu}")
_SENTENCE = regex.compile(
    r"^\W*+\p{Lu}\p{Ll}(?=(?s:.*+)(?<=[.!?]\W*?))|[A-Za-z]['’]([stdm]|ll|re|ve)\b"
)
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}']*")
_IPA_ONLY = re.compile("[\u0250-\u02b8ˈˌː˥-˩\u0361\u035c\u0329\u032a\u032fθχβŋ]")
_IPA_PROSODY = re.compile("[ˈˌː\u0361]")
_ENGLISH_ONLY = re.compile(
    "the|and|of|you|that|it|this|with|have|what|they|she|his|are|from|your|would|there|were|i'm"
    "|it's|don't|not|but|yes|how|who|which|when|been|has|had|then|them|their|said|could|should|about"
    "|any|some|into|than|out|up|one|i'll|we're|just|like|know|think|yeah|because|people|very|only"
)
_SHORT_ENGLISH = re.compile(  # and no phone of any alphabet
    "am|as|at|be|by|do|go|he|hi|if|is|it|me|my|no|of|oh|ok|or|so|to|up|us|we|um|OK"
)
_ENGLISH_LOOK = re.compile("th|wh|gh|ee|oo|ea|ow|ck|(ing|ed|y|ss)$")
_MOST_WORDS = 0.2  # the share of symbols that may look like words in a transcript of phones
_PLAINLY_PHONES = 8  # this many symbols need no batch to tell what they are
_LEAST_IPA = 0.1  # the share of words with a letter that only IPA has
_BATCH_WEIGHT = 4.0  # the most English evidence that the other texts lend: tuned on Common Voice


def readings_of(texts: Sequence[str]) -> list[Reading]:
    """Return what each text is. One that is too short to tell is like the rest.

    >>> readings_of(["DH AH0 K AE1 T"]), readings_of(["ðə ˈkæt"]), readings_of(["The cat."])
    (['phones'], ['ipa'], ['english'])
    """
    symbols = [phone_symbols(text) for text in texts]
    long = [_word_count(text, each) for text, each in zip(texts, symbols, strict=True)]
    mostly_phones = sum(long) <= _MOST_WORDS * sum(map(len, symbols))
    phones = [
        count <= _MOST_WORDS * len(each) and (mostly_phones or _are_plainly_phones(each))
        for count, each in zip(long, symbols, strict=True)
    ]
    words = ["" if known else text for text, known in zip(texts, phones, strict=True)]
    mostly_ipa = _is_ipa(" ".join(words).split())
    ipa = [is_plainly_ipa(text) or (mostly_ipa and not _is_spelling(text)) for text in words]
    evidence = [_english(text) for text in words]
    votes = [0.0 if known else _limited(each) for each, known in zip(evidence, ipa, strict=True)]
    pro, contra = sum(max(vote, 0) for vote in votes), sum(max(-vote, 0) for vote in votes)

    def reading(index: int) -> Reading:
        if phones[index]:
            return "phones"
        if ipa[index] and evidence[index] < _BATCH_WEIGHT:
            return "ipa"
        odds = (1 + pro - max(votes[index], 0)) / (1 + contra - max(-votes[index], 0))
        return "english" if evidence[index] + _limited(2 * math.log(odds)) >= 0 else "spelling"

    return [reading(index) for index in range(len(texts))]


def phone_symbols(text: str) -> list[str]:
    """Return the symbols of a transcript of phones, without the marks that G2P tools add.

    >>> phone_symbols("(en) h ə . l ˈoʊ | w ɜː l d")
    ['h', 'ə', 'l', 'oʊ', 'w', 'ɜː', 'l', 'd']
    """
    symbols = map(without_prosody, _bare(text).replace(",", " ").split())
    parts = (part for x in symbols for part in ([x] if "\\" in x else x.split("|")))
    return [x for x in parts if x and (is_pause(x) or not _MARKS.fullmatch(x))]


def ipa_words(text: str) -> list[str]:
    """Return the words and events of a transcript in IPA, without the punctuation around them."""
    return [x for x in (word.strip('/|‖,.;!"“”') for word in _bare(text).split()) if x]


def is_plainly_ipa(text: str) -> bool:
    """Return whether a text has the stress and length marks or tie bars that no spelling uses."""
    words = text.split()
    return sum(bool(_IPA_PROSODY.search(word)) for word in words) > _LEAST_IPA * len(words)


def _limited(evidence: float) -> float:
    return min(max(evidence, -_BATCH_WEIGHT), _BATCH_WEIGHT)


def _bare(text: str) -> str:
    text = _LANGUAGE_FLAG.sub("", text).strip()
    enclosed = _ENCLOSED.fullmatch(text)
    return enclosed[1] or enclosed[2] if enclosed else text


def _word_count(text: str, symbols: Sequence[str]) -> int:
    """Count the symbols that are words rather than phones."""
    if len(symbols) < _PLAINLY_PHONES and _SENTENCE.search(text):
        return len(symbols)
    if all(x.isdecimal() or re.match(r"[\[<{(]\w+[\]>})]", x) for x in symbols):
        return len(symbols)
    if len(symbols) < _PLAINLY_PHONES and any(regex.fullmatch(r"\p{Ll}{6,}", x) for x in symbols):
        return len(symbols)
    short = sum(bool(_SHORT_ENGLISH.fullmatch(x)) for x in symbols)
    if 2 * short >= len(symbols) or "the" in symbols:
        return len(symbols)
    if len(symbols) == 1 and alphabet_of(symbols) == "ipa" and _is_syllable(symbols[0]):
        return 1
    toned = (x for x in _WITH_TONE.findall(text) if _is_syllable(x) and not is_vowel(x[0], "ipa"))
    return max(sum(map(_is_word, symbols)), len(list(toned)))


def _is_syllable(symbol: str) -> bool:
    return not is_pause(symbol) and len({is_vowel(x, "ipa") for x in split_ipa(symbol)}) > 1


@lru_cache(maxsize=65536)
def _is_word(symbol: str) -> bool:
    if _OTHER_SCRIPT.search(symbol) or _NUMBERED_WORD.search(symbol):
        return True
    if is_pause(symbol) or _LONG_SYMBOL.fullmatch(symbol):
        return False
    return len(split_ipa(re.sub("_.", "", symbol) if symbol.isascii() else symbol)) > 2


def _are_plainly_phones(symbols: Sequence[str]) -> bool:
    single = sum(len(split_ipa(symbol)) <= 1 for symbol in symbols)
    arpabet = alphabet_of(symbols) in ("arpabet", "timit") and not any(map(_is_word, symbols))
    if arpabet and any(symbol[-1].isdigit() for symbol in symbols):
        return True
    return len(symbols) >= _PLAINLY_PHONES and (arpabet or 3 * single >= 2 * len(symbols))


def _is_ipa(words: Sequence[str]) -> bool:
    """Whether many words have IPA's own letters, and hardly any a capital or another script."""
    own = sum(bool(_IPA_ONLY.search(word)) for word in words)
    return own > _LEAST_IPA * len(words) and sum(map(_is_spelling, words)) <= 0.05 * len(words)


def _is_spelling(text: str) -> bool:
    return bool(_CAPITAL.match(text) or _OTHER_SCRIPT.search(text))


def _english(text: str) -> float:
    """Return the evidence that a text is English, roughly as log odds."""
    return sum(_english_word(token.text) for token in tokenise(text) if token.kind == "word")


@lru_cache(maxsize=65536)
def _english_word(token: str) -> float:
    """Return a word's share of that evidence.

    CMUdict has many short foreign words, and lacks many names, so neither counts for much.
    """
    if _DIGIT_AFTER_LETTER.search(token):  # a tone, or a letter such as 7
        return -1.0
    if token.endswith("-") or any(map(str.isdecimal, token)):
        return 0.0
    evidence = 0.0
    for word in _LETTERS.findall(straightened(token)):
        spelt = word.lower()
        if _ENGLISH_ONLY.fullmatch(spelt):
            evidence += 2
        elif spelt in FOREIGN_WORDS:
            evidence -= 1
        elif look_up(spelt):
            evidence += min(max(len(spelt) - 2, 1), 6) / 4
            evidence += 1 if _ENGLISH_LOOK.search(spelt) else 0
        else:
            evidence -= 1 if word[0].isupper() and word.isascii() else 2
    return evidence
