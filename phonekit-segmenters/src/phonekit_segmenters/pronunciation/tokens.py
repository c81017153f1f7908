"""Dividing ordinary text into words, events and unknown speech."""

import re
import unicodedata
from collections.abc import Container, Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import regex

if TYPE_CHECKING:
    import budoux

LONGEST_WORD = 200
"""In characters. A longer one, such as a pasted file, is unknown speech."""
_LONGEST_RUN = 2_000  # the same for a script without spaces, whose words we cannot tell apart
_LONGEST_ENTRY = 20  # characters of a dictionary's word that is looked for in unspaced text

_APOSTROPHES, _HYPHENS = "'’‘`´", "‐‑"
_STRAIGHT = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_HYPHENS, "-"))
_SAMPLE_NUMBERS = re.compile(r"^\s*+(0\s++\d{4,}+|\d++\s++\d{5,}+)\s+(?=\D)")
_QUOTED = re.compile(r"(?<![\w'’])['‘](?=\w)((?:(?!\s['‘]).){0,500}?\S)['’](?!\w)", re.DOTALL)
_UNKNOWN = re.compile(r"xx+|yyy|www|spn|unk|<unk>|\(\(.*\)\)|[<\[(](unintel|inaud|unclear).*")
_PAUSE = re.compile(r"<sil>|</?s>|<p:?>|\[(sil|silence|pause)\]|\{sl\}|\(pause\)|!?sil|sp")
_EVENT_WORDS = r"laugh|chuckl|cough|sigh|nois|breath|inaudible|unintelligible|music|applause|throat"
_UNSPACED = (
    r"\p{Han}[\p{Han}々]*|\p{Hiragana}[\p{Hiragana}ー]*|\p{Katakana}[\p{Katakana}ー]*"
    r"|\p{Thai}+|\p{Lao}+|\p{Khmer}+|\p{Myanmar}+"
)

Orthography = Literal["english", "standard", "practical"]


class Token(NamedTuple):
    """A piece of a transcript as it was spelt.

    A `heading` is a speaker's name, a number or a time that starts a line, and may not be said.
    """

    text: str
    kind: Literal["word", "heading", "event", "unknown"] = "word"


def tokenise(
    text: str,
    known: Container[str] = (),
    letters: str = "",
    *,
    orthography: Orthography = "english",
) -> list[Token]:
    """Return the words and events of a text, without punctuation, pauses and time stamps.

    Args:
        text: As the user wrote it.
        known: Words that stay whole whatever they hold, and that unspaced text is divided into.
        letters: Characters to treat as letters, such as a `?` for the glottal stop.
        orthography: Outside English, a word may hold `|`, `@` and the marks between morphemes.
            In a `practical` one, which has no rules that we know, so may `!` and `?`.

    >>> [token.text for token in tokenise("“Well—it's $3.50,” she said. [noise]")]
    ['Well', "it's", '$3.50', 'she', 'said', '[noise]']
    """
    if "'" in letters:  # a word processor curls it either way
        letters += _APOSTROPHES
    else:
        text = _QUOTED.sub(lambda quote: _in_double_quotes(quote, known), text)
    pattern, position = _pattern(letters, orthography), 0
    unspaced, whole_han = _is_unspaced(text), _has_han_words(text)
    tokens: list[Token] = []
    while match := pattern.search(text, position):
        word = match[0]
        chunk = _chunk_at(text, match.start(), position) if known else word
        if chunk != word and word in chunk and chunk in known:
            tokens.append(Token(chunk))
            position = text.index(chunk, position) + len(chunk)
            continue
        position, lowered = match.end(), word.lower()
        if match.lastgroup == "time" or (_PAUSE.fullmatch(lowered) and not word.istitle()):
            continue
        if _UNKNOWN.fullmatch(lowered):
            tokens.append(Token(word, "word" if word in known else "unknown"))
        elif match.lastgroup == "heading":
            tokens += (Token(part.rstrip("."), "heading") for part in word.split())
        elif match.lastgroup == "event":
            tokens.append(Token(word, "event"))
        else:
            parts = _divided(word, known, whole_han=whole_han) if unspaced else [word]
            tokens += (Token(part, "unknown" if _is_too_long(part) else "word") for part in parts)
    return tokens


def cleaned(text: str) -> str:
    """Return a text in NFC, without invisible marks and TIMIT's leading sample numbers."""
    return _SAMPLE_NUMBERS.sub("", visible(text)).strip()


def visible(text: str) -> str:
    """Return a text in NFC, without soft hyphens and marks of direction. Joiners stay."""
    if text.isascii():
        return text
    hidden = (x for x in set(text) - set("\u200c\u200d") if unicodedata.category(x) == "Cf")
    for mark in hidden:
        text = text.replace(mark, " " if mark == "\u200b" else "")
    return unicodedata.normalize("NFC", text)


def straightened(word: str) -> str:
    """Return a word with plain apostrophes and hyphens."""
    return word if word.isalpha() else word.translate(_STRAIGHT)


def lower_case(word: str, language: str | None = None) -> str:
    """Return a word in lower case. In Turkish and its like, that of I is ı."""
    if language in ("tur", "aze"):
        word = word.replace("I", "ı")
    return word.replace("İ", "i").lower()


@cache
def _pattern(letters: str, orthography: Orthography) -> "regex.Pattern[str]":
    # With the marks of tone and length that Unicode counts as symbols.
    letter = r"[\p{L}\p{M}\p{N}\u200c\u200d\u02c2-\u02ff\ua700-\ua721\ua789\ua78a"
    letter += f"{regex.escape(letters)}]"
    clock = r"\d++:\d\d(:\d\d)?([.,]\d++)?"
    start = r"\p{Sc}(?=\d) | (?<!\S)['’](?=\p{L}) | (?<!\S)[-−](?=\d)"
    joiner = r"[-‐‑'’‘`´·=_]|::++|(?<=[aeiouy\P{ASCII}]):|(?<=\d)[.,:/](?=\d)"
    joiner += r"|(?<=\p{Lu})&(?=\p{Lu})|(?<=\b\p{L})\.(?=\p{L}\b)"
    if orthography != "english":  # clicks, the glottal stop, schwa, reduplication and infixes
        sign = r"[!?]|\|\|?" if orthography == "practical" else r"\|\|?"
        start += rf"| (?<![^\s“(])({sign})(?=\p{{Latin}})"
        joiner += rf"|(?<=[\p{{Latin}}\p{{M}}])({sign}|[@~+#]|<\p{{Ll}}\p{{Ll}}?>)(?=\p{{Ll}})"
    return regex.compile(
        rf"""(?P<time> [\[(]{clock}[\])] | \d++:\d\d:\d\d([.,]\d+)? | \(\d*+\.\d*+\) )
        |(?P<event> \[[^\[\]]{{1,80}}\] | <[^<>]{{1,80}}> | \{{[^{{}}]{{1,80}}\}}
            | \(\([^()]{{0,80}}\)\)
            | (?<!\w)( \(\p{{L}}?\p{{Ll}}+\) | \([^()]{{0,30}}(?i:{_EVENT_WORDS})[^()]{{0,30}}\)
                | \*\p{{L}}+\* | \+\+\w+\+\+ | &=[\w:]+
                | \*{{3,}}+ | \(\?{{2,}}+\) | (?<!\S)\?{{3,}}+ )(?!\w) )
        |(?P<heading> (?<=(^|\n)[*(]?)
            ( \p{{Lu}}[\w.]{{0,20}} ([ ][\p{{Lu}}\d]\w{{0,20}}){{0,2}}
                ( (?=:\s++\S) | [ ]{{2}}\d\d?:\d\d(?=\s) )
            | \d{{1,5}}(?=[.)]\s|\t) | \d\d?:\d\d(?=\s) ) )
        |(?P<word> ({start})? {letter}+ (({joiner}){letter}+ | \(\p{{L}}+\){letter}*)*+
            ((?<=\d)[%°\p{{Sc}}] | (?<=\p{{L}}\p{{M}}*)(['’]|[-‐‑](?![-\w])))?
            | [+%@\p{{Sc}}] | &(?!-) | (?<!\S)=(?!\S) )""",
        regex.VERBOSE,
    )


def _in_double_quotes(quote: re.Match[str], known: Container[str]) -> str:
    """Return a quotation in marks that are no apostrophes, unless a known word ends in one."""
    words = quote[0].split()
    return quote[0] if words[0] in known or words[-1] in known else f"“{quote[1]}”"


def _chunk_at(text: str, index: int, earliest: int) -> str:
    """Return what lies between the spaces around an index, less a sentence's punctuation."""
    before = f"{text[max(earliest, index - LONGEST_WORD) : index]}.".split()[-1][:-1]
    return (before + text[index : index + LONGEST_WORD].split(maxsplit=1)[0]).rstrip(".,;!?")


def _is_too_long(word: str) -> bool:
    return len(word) > LONGEST_WORD and (len(word) > _LONGEST_RUN or not _is_unspaced(word))


def _is_unspaced(text: str) -> bool:
    """Return whether a text has any script that is written without spaces."""
    return not text.isascii() and bool(regex.search(_UNSPACED, text))


def _has_han_words(text: str) -> bool:
    """Return whether runs of Han are words: in Japanese, and in Chinese that has spaces."""
    if not _is_unspaced(text):
        return False
    characters = len("".join(regex.findall(r"\p{Han}+", text)))
    spaces = len(regex.findall(r"(?<=\p{Han}) (?=\p{Han})", text))
    return 3 * spaces >= characters - 3 > 0 or bool(regex.search(r"[\p{Hira}\p{Kana}]", text))


def _divided(word: str, known: Container[str], *, whole_han: bool) -> Iterator[str]:
    """Divide a word where it has a script that is written without spaces."""
    if not _is_unspaced(word) or word in known:
        yield word
        return
    for run in regex.findall(f"{_UNSPACED}|(?:(?!{_UNSPACED}).)+", word):
        if not _is_unspaced(run):
            yield from regex.findall(r"\w(?:.*[\w%])?", run)
            continue
        for part in _longest_matches(run, known):
            if part in known or (whole_han and regex.match(r"\p{Han}", part)):
                yield part
            elif regex.match(r"\p{Han}", part):
                yield from part
            elif regex.match(r"\p{Thai}", part):
                yield from _thai_parser().parse(part)
            else:
                yield part


def _longest_matches(run: str, known: Container[str]) -> Iterator[str]:
    """Divide text into the longest known words, from the left, and the stretches between them."""
    start = done = 0
    while start < len(run):
        ends = range(min(len(run), start + _LONGEST_ENTRY), start, -1)
        end = next((end for end in ends if run[start:end] in known), None)
        if end is None:
            start += 1
        else:
            yield from filter(None, (run[done:start], run[start:end]))
            start = done = end
    if done < len(run):
        yield run[done:]


@cache
def _thai_parser() -> "budoux.Parser":
    import budoux

    return budoux.load_default_thai_parser()
