"""Dividing ordinary text into words, events and unknown speech."""

import unicodedata
from collections.abc import Container, Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import regex

if TYPE_CHECKING:
    import budoux

LONGEST_WORD = 200
"""In characters. A longer one, such as a pasted file, is unknown speech."""

_APOSTROPHES = str.maketrans("’‘`´‐‑", "''''--")
_INVISIBLE = regex.compile(r"(?![\u200b-\u200d])\p{Cf}")
_SAMPLE_NUMBERS = regex.compile(r"^\s*(0\s+\d{4,}|\d+\s+\d{5,})\s+(?=\D)")
_QUOTED = regex.compile(r"(?<![\w'’])['‘](?=\w)(.{0,500}?\S)['’](?!\w)", regex.DOTALL)
_UNKNOWN = regex.compile(r"xxx+|yyy|www|spn|unk|<unk>|\(\(.*\)\)|[<\[(](unintel|inaud|unclear).*")
_PAUSE = regex.compile(r"<sil>|</?s>|<p:?>|\[(sil|silence|pause)\]|\{sl\}|\(pause\)|sil|sp")
_EVENT_WORDS = r"laugh|chuckl|cough|sigh|nois|breath|inaudible|unintelligible|music|applause|throat"
_UNSPACED = regex.compile(
    r"\p{Han}[\p{Han}々]*|\p{Hiragana}[\p{Hiragana}ー]*|\p{Katakana}[\p{Katakana}ー]*"
    r"|\p{Thai}+|\p{Lao}+|\p{Khmer}+|\p{Myanmar}+"
)
_LONGEST_ENTRY = 20  # characters of a dictionary's word that is looked for in unspaced text


class Token(NamedTuple):
    """A piece of a transcript as it was spelt. A `name` is a speaker's, before a colon."""

    text: str
    kind: Literal["word", "name", "event", "unknown"] = "word"


def tokenise(text: str, known: Container[str] = (), letters: str = "") -> list[Token]:
    """Return the words and events of a text, without punctuation, pauses and time stamps.

    Args:
        text: As the user wrote it.
        known: Words that stay whole whatever they hold, and that unspaced text is divided into.
        letters: Characters to treat as letters, such as a `?` for the glottal stop.

    >>> [token.text for token in tokenise("“Well—it's $3.50,” she said. [noise]")]
    ['Well', "it's", '$3.50', 'she', 'said', '[noise]']
    """
    text = _QUOTED.sub(r"“\1”", text) if "'" not in letters else text
    # Chinese that is written in words, as for other aligners, keeps its words.
    runs = regex.findall(r"\p{Han}+", text)
    spaced = 3 * len(regex.findall(r"(?<=\p{Han}) (?=\p{Han})", text)) >= len("".join(runs)) - 3 > 0
    japanese = bool(regex.search(r"[\p{Hiragana}\p{Katakana}]", text))
    tokens: list[Token] = []
    position = 0
    while match := _pattern(letters).search(text, position):
        chunk = _chunk_at(text, match.start(), position)
        if chunk != match[0] and match[0] in chunk and chunk in known:
            tokens.append(Token(chunk))
            position = text.index(chunk, position) + len(chunk)
            continue
        position, word, lowered = match.end(), match[0], match[0].lower()
        if match.lastgroup == "time" or (_PAUSE.fullmatch(lowered) and not word.istitle()):
            continue
        if _UNKNOWN.fullmatch(lowered) or (len(word) > LONGEST_WORD and not _is_unspaced(word)):
            tokens.append(Token(word, "word" if word in known else "unknown"))
        elif match.lastgroup == "word":
            tokens += map(Token, _divided(word, known, whole_han=spaced or japanese))
        else:
            tokens.append(Token(word, "name" if match.lastgroup == "name" else "event"))
    return tokens


def cleaned(text: str) -> str:
    """Return a text in NFC, without invisible marks and TIMIT's leading sample numbers."""
    visible = _INVISIBLE.sub("", text).replace("\u200b", " ")
    return _SAMPLE_NUMBERS.sub("", unicodedata.normalize("NFC", visible)).strip()


def straightened(word: str) -> str:
    """Return a word with plain apostrophes and hyphens."""
    return word.translate(_APOSTROPHES)


def lower_case(word: str, language: str | None = None) -> str:
    """Return a word in lower case. In Turkish and its like, that of I is ı."""
    if language in ("tur", "aze"):
        word = word.replace("I", "ı")
    return word.replace("İ", "i").lower()


@cache
def _pattern(letters: str) -> "regex.Pattern[str]":
    letter = rf"[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d{regex.escape(letters)}]"
    clock = r"\d+:\d\d(:\d\d)?([.,]\d+)?"
    joiner = r"[-‐‑'’‘`´·=_]|(?<=[aeiouy\P{ASCII}]):|(?<=\d)[.,:/](?=\d)"
    joiner += r"|(?<=\p{Lu})&(?=\p{Lu})|(?<=\b\p{L})\.(?=\p{L}\b)"
    return regex.compile(
        rf"""(?P<time> [\[(]{clock}[\])] | \d+:\d\d:\d\d([.,]\d+)? | \(\d*\.\d*\) )
        |(?P<event> \[[^\[\]]{{1,80}}\] | <[^<>]{{1,80}}> | \{{[^{{}}]{{1,80}}\}}
            | \(\([^()]{{0,80}}\)\)
            | (?<!\w)( \(\p{{L}}?\p{{Ll}}+\) | \([^()]{{0,30}}(?i:{_EVENT_WORDS})[^()]{{0,30}}\)
                | \*\p{{L}}+\* | \+\+\w+\+\+ | &=[\w:]+ )(?!\w) )
        |(?P<name> (?<=^|\n)(\p{{Lu}}[\p{{L}}\d]{{0,20}})(?=:\s+\S) )
        |(?P<word> (\p{{Sc}}(?=\d) | (?<!\S)['’](?=\p{{L}}) | (?<!\S)[-−](?=\d))?
            {letter}+ (({joiner}){letter}+ | \(\p{{L}}+\){letter}*)*
            ((?<=\d)[%°\p{{Sc}}] | (?<=\p{{L}}\p{{M}}*)(['’]|[-‐‑](?![-\w])))?
            | [&+=%@\p{{Sc}}] )""",
        regex.VERBOSE,
    )


def _chunk_at(text: str, index: int, earliest: int) -> str:
    """Return what lies between the spaces around an index, less a sentence's punctuation."""
    start = max(earliest, index - LONGEST_WORD)
    chunk = (
        regex.split(r"\s", text[start:index])[-1] + text[index : index + LONGEST_WORD].split()[0]
    )
    return chunk.rstrip(".,;!?")


def _is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.search(word))


def _divided(word: str, known: Container[str], *, whole_han: bool) -> Iterator[str]:
    """Divide a word where it has a script that is written without spaces."""
    if not _is_unspaced(word) or word in known:
        yield word
        return
    for run in regex.findall(f"{_UNSPACED.pattern}|(?:(?!{_UNSPACED.pattern}).)+", word):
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
