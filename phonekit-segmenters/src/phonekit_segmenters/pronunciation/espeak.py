"""Pronunciations from the program eSpeak NG, which is GPL and so runs as a separate process."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from phonekit import PhonekitError, Pronunciation
from phonekit_segmenters.phonetics import split_ipa, without_prosody
from phonekit_segmenters.pronunciation.languages import iso_639_3
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer

_PROGRAM = "espeak-ng"


class Espeak(Pronouncer):
    """Asks eSpeak NG, and leaves out the words that it would read in another language."""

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
            if "(" not in line and (phones := _phones(line))
        }


def espeak_voice(language: str | None) -> str | None:
    """Return eSpeak NG's voice for an ISO 639-3 code, or None without the program or a voice."""
    return _voices().get(language or "")


@cache
def _voices() -> dict[str, str]:
    rows = [line.split() for line in _run(["--voices"])[1:]] if shutil.which(_PROGRAM) else []
    names = sorted((row[1] for row in rows if row), key=len, reverse=True)
    primary = {name.split("-")[0] for name in names}
    return {code: name for name in sorted(primary) if (code := iso_639_3(name))}


def _phones(line: str) -> tuple[str, ...]:
    symbols = re.split(r"[_\s]+", re.sub(r"[\d\u200d\u0361\"^.-]", "", without_prosody(line)))
    return tuple(symbol for symbol in symbols if split_ipa(symbol))


def _run(arguments: list[str], text: str = "") -> list[str]:
    done = subprocess.run(
        [_PROGRAM, *arguments], input=text, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise PhonekitError(f"eSpeak NG failed: {done.stderr.strip()}")
    return done.stdout.splitlines()
