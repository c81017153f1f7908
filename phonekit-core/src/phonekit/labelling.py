"""The one-call ways to label a recording. Core has no model: a plugin provides each function."""

from pathlib import Path
from typing import Any

from phonekit.data import Recording, Tier
from phonekit.plugins.registry import registry


def align(audio: str | Path | Recording, text: str, **options: Any) -> dict[str, Tier]:
    """Return the tiers `words` and `phones` of a recording, given what was said.

    Args:
        audio: A file, or audio in memory.
        text: Ordinary spelling in any language. For phones, there is no tier `words`.
        options: `language`, `dictionary`, `rules` and `model`, as for `phonekit align`.

    >>> list(phonekit.align("a.wav", Path("a.txt").read_text()))
    ['words', 'phones']
    """
    return dict(registry().provider("aligner")(audio, text, **options))


def transcribe(audio: str | Path | Recording, **options: Any) -> Tier:
    """Return a recording's phones in IPA, with its pauses left empty. It needs no transcript.

    Args:
        audio: A file, or audio in memory.
        options: `model`, as for `phonekit transcribe`.

    >>> phonekit.transcribe("a.wav").name
    'phones'
    """
    tier: Tier = registry().provider("transcriber")(audio, **options)
    return tier
