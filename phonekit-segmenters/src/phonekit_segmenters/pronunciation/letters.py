"""Reading words by their letters: as in a given language, or as usual for their script."""

import itertools
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import regex
from anyascii import anyascii

from phonekit import Pronunciation
from phonekit_segmenters.phonetics import split_ipa
from phonekit_segmenters.pronunciation.epitran_maps import epitran_map, epitran_names
from phonekit_segmenters.pronunciation.letter_table import TABLES, LetterTable, bundled_rules
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer, concatenated, ranked
from phonekit_segmenters.pronunciation.tokens import lower_case

Reader = Callable[[str], Sequence[Pronunciation]]

_OTHER_LANGUAGE = 0.1  # the probability that a word does not follow a guessed language: an estimate
_DRAVIDIAN = ("Oriya", "Tamil", "Telugu", "Kannada", "Malayalam")  # and Odia, which is read alike
_INDIC = ("Bengali", "Gurmukhi", "Gujarati", *_DRAVIDIAN)
# Scripts that serve mostly one language are read by Epitran's map for that language.
_EPITRAN_SCRIPTS = {
    "Ethiopic": "amh-Ethi",
    "Georgian": "kat-Geor",
    "Hangul": "kor-Hang",
    "Hiragana": "jpn-Hira",
    "Katakana": "jpn-Kana",
    "Lao": "lao-Laoo",
    "Myanmar": "mya-Mymr",
    "Sinhala": "sin-Sinh",
    "Syriac": "aii-Syrc",
    "Thai": "tha-Thai",
}
# Epitran writes the vowels of zi and er as syllabic consonants, and glides as vowels.
_MANDARIN = {"z̩": "ɨ", "ɻ̩": "ɚ", "i̯": "j", "u̯": "w", "ʊ̯": "w", "y̯": "ɥ", "ä": "a"}
# Epitran gives these no short vowels, and we guess them.
_UNVOCALISED = ("ara", "fas", "pbu", "urd")
_SCRIPTS = ("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari", "Han", *_INDIC)
_TO_DEVANAGARI: dict[int, int | str] = {
    **{code: 0x900 + code % 0x80 for code in range(0x980, 0xD80)},
    **str.maketrans({"ৰ": "र", "ৱ": "व", "ৎ": "त्", "ੰ": "ं", "ੱ": "", "ੜ": "ड़", "ୟ": "य", "ୱ": "व"}),
    **str.maketrans(dict(zip("ൺൻർൽൾൿ", (f"{letter}्" for letter in "णनरलळक"), strict=True))),
}


class Letters(Pronouncer):
    """Reads any script by the values that its letters most often have. The last resort.

    >>> [way.phones for way in Letters().pronounce(["cena"], None)["cena"]]
    [('tʃ', 'e', 'n', 'a'), ('s', 'e', 'n', 'a'), ('k', 'e', 'n', 'a')]
    """

    guesses = True

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        return {word: read_letters(lower_case(word, language), language) for word in words}


class LanguageRules(Pronouncer):
    """Reads a language by its own spelling rules: our table if we have one, or Epitran's.

    >>> LanguageRules().pronounce(["Beaucoup"], "fra")["Beaucoup"][0].phones
    ('b', 'o', 'k', 'u')
    """

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        found = {}
        for word in words:
            letters = lower_case(word, language)
            read = _language_reader(language, letters) if language else None
            if read and (ways := read(letters)):
                found[word] = ways
        return found


class LikelyLanguage(LanguageRules):
    """Reads by the rules of a language that is only a guess, or else as `Letters` does."""

    guesses = True

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        ruled = super().pronounce(words, language)
        usual = Letters().pronounce(list(ruled), language)
        return {
            word: [
                *ways,
                *(Pronunciation(phones, _OTHER_LANGUAGE) for phones, _ in usual[word][:1]),
            ]
            for word, ways in ruled.items()
        }


def has_spelling_rules(language: str | None) -> bool:
    """Return whether `LanguageRules` reads a language in Latin letters."""
    return language is not None and _language_reader(language, "a") is not None


def read_letters(word: str, language: str | None = None) -> tuple[Pronunciation, ...]:
    """Return the ways to say a lower-case word, each run of a script by that script's table."""
    runs = [
        (str(script), "".join(run[0] for run in group))
        for script, group in itertools.groupby(_runs().finditer(word), lambda run: run.lastgroup)
    ]
    if language == "yue":
        runs = [("Cantonese" if script == "Han" else script, run) for script, run in runs]
    if language == "jpn" and any(script == "Han" for script, _ in runs):
        return ()  # a kanji's reading depends on the word, and is seldom like the Mandarin one
    return concatenated(filter(None, (_script_reader(script)(run) for script, run in runs)))


@cache
def _runs() -> "regex.Pattern[str]":
    """Return the pattern of a run of one script's letters, in a group of that script's name."""
    runs = (
        rf"(?P<{script}>\p{{{script}}}[\p{{{script}}}\p{{M}}\p{{Lm}}':·\u200c\u200d]*)"
        for script in (*_SCRIPTS, *_EPITRAN_SCRIPTS)
    )
    return regex.compile("|".join([*runs, r"(?P<Other>[\p{L}\p{M}])"]))


@cache
def _script_reader(script: str) -> Reader:
    if script in _EPITRAN_SCRIPTS:
        return _epitran_reader(_EPITRAN_SCRIPTS[script])
    if script == "Han":
        return _mandarin
    if script == "Cantonese":
        return _cantonese
    if script in _INDIC:
        tables = ("Dravidian", "Devanagari") if script in _DRAVIDIAN else ("Devanagari",)
        devanagari = _table_reader(*tables)
        return lambda run: devanagari(unicodedata.normalize("NFC", run.translate(_TO_DEVANAGARI)))
    if script == "Other":
        return lambda run: _script_reader("Latin")(regex.sub(r"\P{Lm}+", _romanised, run))
    return _table_reader(script)


def _language_reader(language: str, word: str) -> Reader | None:
    """Return what reads a language in the script of `word`, if anything does."""
    if (TABLES / f"{language}.txt").exists():
        return _table_reader(language, "Latin") if regex.search(r"\p{Latin}", word) else None
    for name in [] if language in _UNVOCALISED else epitran_names(language):
        if regex.fullmatch(rf"[\p{{{name[4:8]}}}\p{{Common}}\p{{M}}]+", word):
            return _epitran_reader(name)
    return None


@cache
def _table_reader(*names: str) -> Reader:
    table = LetterTable(*map(bundled_rules, names))
    return lambda word: ranked(Pronunciation(_long(phones), p) for phones, p in table.read(word))


@cache
def _epitran_reader(name: str) -> Reader:
    phones = epitran_map(name)
    return lambda word: ranked([Pronunciation(phones(word))])


def _mandarin(characters: str) -> Sequence[Pronunciation]:
    pinyin = _epitran_reader("cmn-Latn")
    syllables = (way for x in characters for way in pinyin(anyascii(x).lower()))
    phones = (_MANDARIN.get(phone, phone) for way in syllables for phone in way.phones)
    return ranked([Pronunciation(tuple(phones))])


def _cantonese(characters: str) -> Sequence[Pronunciation]:
    from ToJyutping import get_ipa_list

    phones = split_ipa(" ".join(ipa or "" for _, ipa in get_ipa_list(characters)))
    return ranked([Pronunciation(tuple(regex.sub("[\u0361\u031a]", "", x) for x in phones))])


def _romanised(letters: "regex.Match[str]") -> str:
    return letters[0] if letters[0] in "ǀǁǂǃ" else anyascii(letters[0]).lower()


def _long(phones: Sequence[str]) -> tuple[str, ...]:
    """Write a doubled phone as one long one."""
    runs = itertools.groupby(phones, lambda phone: phone.removesuffix("ː"))
    return tuple(short if list(run) == [short] else f"{short}ː" for short, run in runs)
