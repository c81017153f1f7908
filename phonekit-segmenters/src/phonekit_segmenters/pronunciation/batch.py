"""From the texts of a batch of recordings to their transcripts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from phonekit import PhonekitError, Pronunciation, Transcript, Word, counted
from phonekit_segmenters.phonetics import PAUSES, is_pause, split_ipa
from phonekit_segmenters.pronunciation.dictionary import Dictionary, dictionary_lines
from phonekit_segmenters.pronunciation.english import Cmudict
from phonekit_segmenters.pronunciation.english_guess import EnglishGuess
from phonekit_segmenters.pronunciation.espeak import Espeak, espeak_voice
from phonekit_segmenters.pronunciation.languages import (
    ENGLISH,
    codes_named,
    iso_639_3,
    likely_language,
)
from phonekit_segmenters.pronunciation.letter_table import Rules
from phonekit_segmenters.pronunciation.letters import (
    LanguageRules,
    Letters,
    LikelyLanguage,
    has_spelling_rules,
)
from phonekit_segmenters.pronunciation.lexicon import Entry, lexicon
from phonekit_segmenters.pronunciation.pronouncer import Pronouncer
from phonekit_segmenters.pronunciation.text_kinds import (
    Reading,
    ipa_words,
    is_plainly_ipa,
    phone_symbols,
    readings_of,
)
from phonekit_segmenters.pronunciation.tokens import (
    Orthography,
    Token,
    cleaned,
    lower_case,
    straightened,
    tokenise,
)

# eSpeak NG names a kanji instead of reading it. For the others it gives poor IPA, or phones that
# fit Common Voice's audio worse than ours.
_NOT_BY_ESPEAK = ("jpn", "ara", "cmn", "kir", "mlt", "por", "tha", "vie", "yue")


@dataclass(frozen=True)
class Pronounced:
    """What `pronounce` made of a batch of texts.

    Args:
        transcripts: One for each text. That of a text with nothing to say is empty.
        readings: What each text was taken for: `phones`, `ipa`, `english` or `spelling`.
        notices: Sentences for the user about the whole batch.
        unknown: The words that were guessed or have no pronunciation, the most frequent first.

    >>> pronounce(["the xqz"]).unknown_words
    'xqz\\tEH1 K S K Y UW1 Z IY1\\n'
    """

    transcripts: tuple[Transcript, ...]
    readings: tuple[Reading, ...]
    notices: tuple[str, ...]
    unknown: Mapping[str, Word]

    @property
    def unknown_words(self) -> str:
        """The unknown words with their guesses, as a dictionary to correct and give back."""
        return "".join(dictionary_lines(x, word.pronunciations) for x, word in self.unknown.items())


def pronounce(
    texts: Sequence[str],
    *,
    language: str | None = None,
    dictionary: str | None = None,
    rules: str | None = None,
    pronouncers: Sequence[Pronouncer] = (),
) -> Pronounced:
    """Return the words and phones of each of a batch's texts.

    Args:
        texts: Phones, words in IPA or ordinary spelling, as the user wrote them.
        language: A code such as `en`, `tr` or `ita`, or an English name; or `ipa` or `phones`. By
            default it is told from the texts.
        dictionary: The content of the user's pronunciation dictionary.
        rules: The content of the user's table from letters to phones.
        pronouncers: Others to ask after those two, and before the built-in ones.

    >>> (transcript,) = pronounce(["Most young rise early."]).transcripts
    >>> transcript.words[0].text, transcript.words[0].phones
    ('Most', ('M', 'OW1', 'S', 'T'))
    """
    texts = [cleaned(text) for text in texts]
    code = None if language is None or language in ("ipa", "phones") else _language_code(language)
    readings = _readings(texts, language, code, spelt=bool(dictionary or rules or pronouncers))
    table = None if rules is None else Rules(content=rules)
    speller = _Speller(
        Dictionary(content=dictionary or ""), table, pronouncers, code, language or ""
    )
    transcripts: dict[int, Transcript] = {}
    notices: list[str] = []
    for reading in sorted(set(readings)):
        group = {index: text for index, text in enumerate(texts) if readings[index] == reading}
        if reading in ("phones", "ipa"):
            read = list(map(_of_phones if reading == "phones" else _of_ipa, group.values()))
            how = "as phones." if reading == "phones" else "as words in IPA."
        else:
            read, how = speller.read(list(group.values()), english=reading == "english")
        transcripts.update(zip(group, read, strict=True))
        notices.append(f"Read {counted(len(group), 'text')} {how}")
    in_order = tuple(transcripts[index] for index in range(len(texts)))
    return Pronounced(in_order, tuple(readings), tuple(notices), speller.unknown())


@dataclass
class _Speller:
    """Reads texts in ordinary spelling, and remembers the words that it did not know.

    `language` is the ISO 639-3 code of `tag`, which is what the user gave.
    """

    dictionary: Dictionary
    rules: Rules | None
    others: Sequence[Pronouncer]
    language: str | None
    tag: str
    _unknown: list[Word] = field(default_factory=list)

    def read(self, texts: Sequence[str], *, english: bool) -> tuple[list[Transcript], str]:
        """Return the transcripts of texts in one language, and a clause on how they were read."""
        tokens, words = self._tokenised(texts, "english" if english else "standard")
        language = self.language or (ENGLISH if english else likely_language(words))
        if not english and not has_spelling_rules(language):
            tokens, words = self._tokenised(texts, "practical")
        if language != ENGLISH and self.dictionary.lists_letters(words):
            raise PhonekitError("The dictionary lists letters, not words. Give it as --rules.")
        entries = lexicon(words, self._chain(language), language)
        unknown = {word for word, entry in entries.items() if self._is_unknown(word, entry)}
        self._unknown += (Word(x, entries[x].pronunciations) for x in words if x in unknown)
        said = ([_word(token, entries) for token in each] for each in tokens)
        return [Transcript.from_words(x, PAUSES) for x in said], self._account(entries, language)

    def unknown(self) -> dict[str, Word]:
        """Return the unknown words so far, the commonest first, each as it was first spelt."""
        first = {lower_case(word.text): word for word in reversed(self._unknown)}
        counts = Counter(lower_case(word.text) for word in self._unknown)
        return {first[key].text: first[key] for key, _ in counts.most_common()}

    def _tokenised(
        self, texts: Sequence[str], orthography: Orthography
    ) -> tuple[list[list[Token]], list[str]]:
        """Return each text's tokens, and the words among them all."""
        characters = self.rules.characters if self.rules else ()
        letters = "".join(sorted(x for x in characters if not x.isalnum()))
        known = self.dictionary if self.dictionary.content else ()
        tokens = [tokenise(text, known, letters, orthography=orthography) for text in texts]
        return tokens, [straightened(x.text) for each in tokens for x in each if _is_said(x)]

    def _chain(self, language: str | None) -> list[Pronouncer]:
        users = [x for x in (self.dictionary, self.rules, *self.others) if x is not None]
        if language == ENGLISH:
            return [*users, Cmudict(), EnglishGuess(), Letters()]
        if self.language is None:
            return [*users, LikelyLanguage(), Letters()]
        if language not in _NOT_BY_ESPEAK and (voice := espeak_voice(language, self.tag)):
            return [*users, Espeak(voice=voice), LanguageRules(), Letters()]
        return [*users, LanguageRules(), Letters()]

    def _is_unknown(self, word: str, entry: Entry) -> bool:
        """Whether a word was guessed, has no phones, or is missing from the user's dictionary."""
        if not entry.pronunciations:
            return not word.endswith("-") and word not in self.dictionary
        if self.dictionary.content:
            return not all(isinstance(x, Dictionary | Rules | Cmudict) for x in entry.sources)
        return any(source.guesses for source in entry.sources)

    def _account(self, entries: Mapping[str, Entry], language: str | None) -> str:
        sources = Counter(_source_name(entry, language) for entry in entries.values())
        shares = ", ".join(f"{counted(n, 'word')} {name}" for name, n in sources.most_common())
        kind = "English" if language == ENGLISH else self.language or "spelling"
        account = f"as {kind}: {shares or 'no words'}."
        ruled = [word for word, entry in entries.items() if self.rules in entry.sources]
        if self.rules and (missing := self.rules.missing(ruled, language)):
            return f"{account} The rules lack {' '.join(missing)}, which got their usual values."
        if language == "jpn" and not all(entry.pronunciations for entry in entries.values()):
            cure = "Write them in kana, or give --dictionary."
            return f"{account} Kanji are not read, and count as unknown speech. {cure}"
        if language != ENGLISH and any(x.guesses for e in entries.values() for x in e.sources):
            options = "--rules" if self.language else "--language, --rules"
            return f"{account} {options} or --dictionary may give better phones."
        return account


def _language_code(language: str) -> str:
    if code := iso_639_3(language):
        return code
    named = codes_named(language)
    if len(named) == 1:
        return iso_639_3(named[0]) or named[0]
    if named:
        raise PhonekitError(f"Several languages are called {language}. Give {' or '.join(named)}.")
    raise PhonekitError(
        f"'{language}' is not a language's code or name. Give its two or three letters in ISO 639, "
        "such as en, tr or ita, or leave the language out to have the text read by its letters."
    )


def _readings(
    texts: list[str], language: str | None, code: str | None, *, spelt: bool
) -> list[Reading]:
    """Return what each text is. A language or a user's pronouncer says that they are spelling."""
    if language == "phones":
        return ["phones"] * len(texts)
    if language == "ipa":
        return ["ipa"] * len(texts)
    if code is not None:
        usual: Reading = "english" if code == ENGLISH else "spelling"
        return ["ipa" if is_plainly_ipa(text) and not spelt else usual for text in texts]
    readings = readings_of(texts)
    usual = "english" if 2 * readings.count("english") > len(readings) else "spelling"
    return [usual if spelt and each in ("phones", "ipa") else each for each in readings]


def _of_phones(text: str) -> Transcript:
    return Transcript(tuple(phone_symbols(text)), silence=PAUSES)


def _of_ipa(text: str) -> Transcript:
    words = []
    for spelt in ipa_words(text):
        whole = [token for token in tokenise(spelt) if token.text == spelt and spelt.isascii()]
        if whole and not _is_said(whole[0]):
            words.append(_word(whole[0], {}))
        elif not is_pause(spelt) and (phones := split_ipa(spelt)):
            words.append(Word(spelt, (Pronunciation(tuple(phones)),)))
    return Transcript.from_words(words, PAUSES)


def _is_said(token: Token) -> bool:
    return token.kind in ("word", "heading")


def _word(token: Token, entries: Mapping[str, Entry]) -> Word:
    ways = entries[straightened(token.text)].pronunciations if _is_said(token) else ()
    return Word(token.text, ways, optional=token.kind in ("event", "heading"))


def _source_name(entry: Entry, language: str | None) -> str:
    if not entry.pronunciations:
        return "without phones"
    names: dict[type, str] = {
        Dictionary: "from your dictionary",
        Rules: "by your rules",
        Cmudict: "from CMUdict",
        EnglishGuess: "guessed",
        Espeak: "from eSpeak NG",
        LanguageRules: "by its spelling rules",
        LikelyLanguage: f"by letters as in the language {language}",
        Letters: "by letters",
    }
    source = max(entry.sources, key=lambda each: each.guesses)
    return names.get(type(source), f"from the {source.title}")
