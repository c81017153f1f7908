"""Pronunciations from the program eSpeak NG, which is GPL and so runs as a separate process."""

import re
import shutil
import subprocess
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from phonekit import PhonekitError, Pronunciation
from phonekit_segmenters.phonetics import split_ipa, to_ipa, without_prosody
from phonekit_segmenters.pronunciation.languages import iso_639_3
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer

_PROGRAM = "espeak-ng"


class Espeak(Pronouncer):
    """Asks eSpeak NG, and leaves out the words that it would spell out or read as foreign."""

    voice: Annotated[str | None, "Such as `pt-br`. By default the language's."] = None

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        voice = self.voice or espeak_voice(language)
        if voice is None:
            raise PhonekitError(
                f"eSpeak NG is not installed, or has no voice for the language '{language}'. "
                f"'{_PROGRAM} --voices' lists them; name one with --language."
            )
        # Each paragraph gives one line, so a word's neighbours do not change it.
        lines = _run(["-q", "--ipa", "--sep=_", "-b1", "-v", voice], "\n\n".join(words))
        lines = [line for line in lines if line.strip()]
        if len(lines) != len(words):  # some word gave none, or several: halve until it is alone
            halves = [words[: len(words) // 2], words[len(words) // 2 :]] if words[1:] else []
            return {w: p for half in halves for w, p in self.pronounce(half, language).items()}
        return {
            word: [Pronunciation(phones)]
            for word, line in zip(words, lines, strict=True)
            if "(" not in line and (phones := _phones(line)) and not _is_spelt_out(word, phones)
        }


def espeak_voice(language: str | None, tag: str = "") -> str | None:
    """Return eSpeak NG's voice for an ISO 639-3 code, or None without the program or a voice.

    `tag` is the language as the user gave it, which may name a voice such as `pt-BR`.
    """
    regional = tag.lower().replace("_", "-")
    return regional if "-" in regional and regional in _voices() else _primary().get(language or "")


@cache
def _voices() -> list[str]:
    lines = _run(["--voices"])[1:] if shutil.which(_PROGRAM) else []
    return [line.split()[1] for line in lines if line.strip()]


def _primary() -> dict[str, str]:
    names = sorted({voice.split("-")[0] for voice in _voices()})
    return {code: name for name in names if (code := iso_639_3(name))}


def _phones(line: str) -> tuple[str, ...]:
    # Some voices leak their own names for phones, which are like SAMPA's, and a third tone as ɜ.
    symbols = re.split(r"[_\s]+", without_prosody(line))
    symbols = [re.sub(r"(?<=.)ɜ$|[\d\u200d\u0361\"^.+\[#-]", "", symbol) for symbol in symbols]
    in_ipa = (re.sub("[A-Z@?:]", lambda x: to_ipa(x[0], "x-sampa"), symbol) for symbol in symbols)
    return tuple(symbol for symbol in in_ipa if split_ipa(symbol))


def _is_spelt_out(word: str, phones: tuple[str, ...]) -> bool:
    """Whether the phones are letters' names, which eSpeak NG says for what it takes for no word."""
    letters = len(unicodedata.normalize("NFD", word))
    return unicodedata.east_asian_width(word[0]) != "W" and len(phones) > 2 * letters - 1


def _run(arguments: list[str], text: str = "") -> list[str]:
    done = subprocess.run(
        [_PROGRAM, *arguments], input=text, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise PhonekitError(f"eSpeak NG failed: {done.stderr.strip()}")
    return done.stdout.splitlines()
