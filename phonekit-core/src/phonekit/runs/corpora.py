"""The corpora of a run: which folders, loaded once, and what they hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from phonekit.corpus.loading import Corpus, load_corpus
from phonekit.corpus.settings import CorpusSettings
from phonekit.data.utterance import Utterance
from phonekit.errors import PhonekitError, Problem
from phonekit.plugins.identity import identity
from phonekit.plugins.registry import registry
from phonekit.recipe.reading import Recipe


class Corpora:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._loaded: dict[tuple[Path, str], Corpus] = {}

    def folder(self, settings: CorpusSettings) -> Path:
        if settings.path is None:
            raise PhonekitError(
                f"{self._recipe.name} names no corpus. Give --corpus DIR, or set corpus.path."
            )
        return settings.path

    def utterances(self, folder: Path, settings: CorpusSettings) -> list[Utterance]:
        key = folder, identity(settings)
        if key not in self._loaded:
            self._loaded[key] = load_corpus(folder, settings)
        return self._loaded[key].utterances

    @property
    def synthetic(self) -> bool:
        if not registry().has("default", "demo corpus"):
            return False
        demo = registry().default("demo corpus")
        return any(folder.resolve().is_relative_to(demo) for folder, _ in self._loaded)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(n for corpus in self._loaded.values() for n in corpus.notes))

    @property
    def skipped(self) -> list[Problem]:
        return list(dict.fromkeys(p for corpus in self._loaded.values() for p in corpus.skipped))


def counts(utterances: Sequence[Utterance]) -> dict[str, Any]:
    return {
        "utterances": len(utterances),
        "speakers": len({each.speaker for each in utterances} - {None}),
        "minutes": round(sum(each.audio.duration for each in utterances) / 60, 2),
    }


def counts_phrase(utterances: Sequence[Utterance]) -> str:
    count, speakers, minutes = counts(utterances).values()
    who = f" of {speakers} speaker{'s' * (speakers != 1)}" if speakers else ""
    return f"{count:,} utterance{'s' * (count != 1)}{who} ({minutes:,.1f} min)"
