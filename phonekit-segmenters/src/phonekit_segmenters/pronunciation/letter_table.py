"""Tables from letters to phones, the user's and ours, and how a word is read with them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, NamedTuple

import regex
from anyascii import anyascii

from phonekit import PhonekitError, Pronunciation
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer, concatenated, ranked
from phonekit_segmenters.pronunciation.tokens import lower_case, straightened
from phonekit_segmenters.pronunciation.user_files import table_rows

TABLES = Path(__file__).parent / "tables"
MOST_RULES = 5_000

_FRONT = "eiyéèêëíìîïēėęěī"
_VOWELS = _FRONT + "aouáàâãäåæóòôõöøœúùûüāăąōőūůűıəɛɔаеёиоуыэюяєіїәөүӑӗӳαεηιουωάέήίόύώ"
_CLASSES = {"V": f"[{_VOWELS}]", "F": f"[{_FRONT}]", "C": rf"[^\P{{L}}{_VOWELS}]"}
_NOTHING = ("-", "∅", "NULL")
_IPA_LETTER = re.compile("[\u0250-\u02afðŋħøœæβθχǀ-ǃʰʱʲʷˠˤː]")
_MODIFIER = re.compile("[ʰʱʲʷˠˤːʼ]")
_ENCLOSED = re.compile(r"(?<!\S)(?:/([^/]++)/|\[([^\[\]]++)\])(?![^\s,])")
_ALTERNATIVE = 0.5  # how likely a letter's next value is beside the one before: not tuned
# A context is one of many in a table's pattern, so it can have no flags and refer to no group.
_NOT_IN_CONTEXTS = re.compile(r"\(\*|\(\?(?![:=!]|<[=!])|\\[1-9gGKL]|\{[^}]*[<=]")
_MOST_REPEATS = 1_000  # that a context's counts, such as {2}, may multiply to
_LONGEST_GRAPHEME = 3  # letters, in all but a few rules
_MOST_SECONDS = 1.0  # that a word may take


class Rule(NamedTuple):
    """Letters, the ways to say them, and a regular expression that finds them in context."""

    letters: str
    ways: tuple[Pronunciation, ...]
    pattern: str
    has_context: bool


def parse_rules(content: str) -> list[Rule]:
    """Return a table's rules as they are tried: insertions, longer letters, those with a context.

    A row is `letters phones | other phones / before _ after`, where all but the first two may be
    left out. In a context, `#` is the word's edge, `V` a vowel, `F` a front vowel and `C` a
    consonant.
    """
    rules = []
    for line, (spellings, *cells) in table_rows(content, "the rules", MOST_RULES):
        values, _, context = " ".join(cells).partition(" / ")
        values = _ENCLOSED.sub(r"\1\2", re.sub(r"^([-=]?>|→|=) ", "", values))
        ways = tuple(
            Pronunciation(tuple(x for x in value.split() if x not in _NOTHING), _ALTERNATIVE**rank)
            for rank, value in enumerate(re.split(r" \| |, ", values))
        )
        before, gap, after = re.sub("[VFC]", lambda m: _CLASSES[m[0]], context).partition("_")
        before, after = before.strip().replace("#", "^"), after.strip().replace("#", "$")
        understood = not context or (gap and _is_context(before) and _is_context(after))
        if not understood or spellings.split()[1:] or re.search("[a-z]{5}", values):
            raise PhonekitError(
                f"Line {line} of the rules is not understood. Write letters, then their phones "
                "with spaces between them, then perhaps a context, as in 'c tʃ / _ [ei]'."
            )
        for letters in re.split(r"(?<=[^|,])[|,](?=[^|,])", straightened(spellings)):
            letters = re.sub("^[<⟨](.+)[>⟩]$", r"\1", letters)
            letters = "" if context and letters == "-" else letters
            pattern = regex.escape(letters)
            pattern = f"(?<={before}){pattern}(?={after})" if context else pattern
            rules.append(Rule(letters, ways, pattern, bool(context)))
        if len(rules) > MOST_RULES:
            raise PhonekitError(f"The limit for the rules is {MOST_RULES:,} spellings.")
    return sorted(rules, key=lambda x: (x.letters != "", -len(x.letters), not x.has_context))


def _is_context(pattern: str) -> bool:
    """Return whether one side of a context is a regular expression that is safe to compile."""
    counts = re.findall(r"(?<=[{,])[0-9]+", pattern)
    repeats = math.prod(max(float(count), 1.0) for count in counts)
    if _NOT_IN_CONTEXTS.search(pattern) or repeats > _MOST_REPEATS:
        return False
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError):
        return False
    return True


@cache
def bundled_rules(name: str) -> list[Rule]:
    """Return the rules of one of our tables, named for a script or a language."""
    return parse_rules((TABLES / f"{name}.txt").read_text(encoding="utf-8"))


class LetterTable:
    """Reads words from left to right by the first rule that fits.

    A letter without a rule is read without its accent, as IPA, or as the Latin letters nearest
    to it.

    Args:
        layers: Tables from `parse_rules`. An earlier one wins over a later one.

    >>> table = LetterTable(parse_rules("c k\\nc s / _ F\\ne e\\no o"))
    >>> table.read("cocé")[0].phones
    ('k', 'o', 's', 'e')
    """

    def __init__(self, *layers: Sequence[Rule]) -> None:
        self._rules = [rule for layer in layers for rule in layer]
        self._alphabets = [{rule.letters for rule in layer} for layer in layers]
        self._characters = [set("".join(alphabet)) for alphabet in self._alphabets]
        groups = (f"(?P<r{index}>{rule.pattern})" for index, rule in enumerate(self._rules))
        self._pattern = regex.compile("|".join([*groups, "."]))
        self._alone = {x.letters: x.ways for x in reversed(self._rules) if not x.has_context}

    def read(self, word: str) -> tuple[Pronunciation, ...]:
        """Return the ways to say a word, the likeliest first."""
        matches = self._pattern.finditer("".join(map(self._known, word)), timeout=_MOST_SECONDS)
        try:
            parts = list(map(self._ways, matches))
        except TimeoutError:
            cure = "Simplify the contexts that have a * or a +."
            raise PhonekitError(f"The rules take too long on '{word[:40]}'. {cure}") from None
        return ranked(Pronunciation(_attached(phones), p) for phones, p in concatenated(parts))

    def _ways(self, match: "regex.Match[str]") -> Sequence[Pronunciation]:
        if match.lastgroup:
            return self._rules[int(match.lastgroup[1:])].ways
        base = unicodedata.normalize("NFD", match[0])[0]
        phones = (match[0],) if _IPA_LETTER.match(match[0]) else ()
        return self._alone.get(base, [Pronunciation(phones)])

    def _known(self, character: str) -> str:
        base = unicodedata.normalize("NFD", character)[0]
        for alphabet, characters in zip(self._alphabets, self._characters, strict=True):
            if character in characters:
                return character
            if base in alphabet:
                return base
        return character if _IPA_LETTER.match(character) else anyascii(character).lower()


class Rules(Pronouncer):
    """Reads words by the user's table of letters. A letter that it lacks has its usual value.

    >>> Rules(content="ch k\\ni i").pronounce(["Chi"], None)["Chi"][0].phones
    ('k', 'i')
    """

    content: Annotated[str, "The text of the table."]
    takes_compounds = True

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        table = LetterTable(self._rules, bundled_rules("Latin"))
        spelt = {word: self._in_its_case(word, language) for word in words}
        return {
            word: ways
            for word, letters in spelt.items()
            if self.characters.intersection(letters + unicodedata.normalize("NFD", letters))
            and self.characters.issuperset(regex.findall(r"[^\p{L}\p{M}']", letters))
            and (ways := table.read(letters))
        }

    def missing(self, words: Sequence[str], language: str | None) -> list[str]:
        """Return the letters of `words` that the table has no rule for."""
        letters = {x for word in words for x in self._in_its_case(word, language) if x.isalpha()}
        return sorted(letters - self.characters)

    @cached_property
    def characters(self) -> frozenset[str]:
        """All that the table has a rule for, which may include digits and punctuation."""
        return frozenset("".join(rule.letters for rule in self._rules))

    @cached_property
    def _rules(self) -> list[Rule]:
        rules = parse_rules(self.content)
        if sum(len(rule.letters) > _LONGEST_GRAPHEME for rule in rules) > max(len(rules) / 2, 1):
            raise PhonekitError("The rules list words, not letters. Give them as --dictionary.")
        if any(way.phones for rule in rules for way in rule.ways):
            return rules
        raise PhonekitError("The rules have no line with letters and their phones.")

    def _in_its_case(self, word: str, language: str | None) -> str:
        """Return a word with each letter in the case that the table has it in."""
        cases = ((x, lower_case(x, language), x.upper()) for x in word)
        return "".join(next((x for x in case if x in self.characters), case[1]) for case in cases)


def _attached(symbols: Sequence[str]) -> tuple[str, ...]:
    """Join each lone modifier, such as that of a soft sign, to the phone before it."""
    phones: list[str] = []
    for symbol in symbols:
        if not _MODIFIER.fullmatch(symbol):
            phones.append(symbol)
        elif phones and symbol not in phones[-1]:
            phones[-1] += symbol
    return tuple(phones)
