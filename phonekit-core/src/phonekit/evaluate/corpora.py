"""The corpora of a run, each loaded once."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from phonekit.data import Corpus, Utterance, counted, digest_of
from phonekit.errors import PhonekitError, Problem
from phonekit.kinds.identity import identity
from phonekit.plugins.registry import registry
from phonekit.recipe.corpus import CorpusSection


class Corpora:
    """Finds each row's utterances: those given in memory, or else those in the recipe's folders.

    Args:
        recipe: The recipe's name, for messages.
        utterances: They take the place of `corpus.path`.
        test_utterances: They take the place of `corpus.test_path`.
    """

    def __init__(
        self,
        recipe: str,
        utterances: Sequence[Utterance] | None = None,
        test_utterances: Sequence[Utterance] | None = None,
    ) -> None:
        self._recipe, self._own, self._test = recipe, utterances, test_utterances
        self._loaded: dict[tuple[object, str], Corpus] = {}

    def own(self, section: CorpusSection) -> Corpus:
        """Return the corpus that is trained on, and without a test corpus tested on too."""
        folder = section.path
        if folder is None and section.use_demo and self._own is None:
            folder = registry().default("demo corpus") / section.demo
        if corpus := self._load(self._own, folder, section):
            return corpus
        raise PhonekitError(f"{self._recipe} names no corpus. Give --corpus or set corpus.path.")

    def test(self, section: CorpusSection) -> Corpus | None:
        """Return the corpus that is tested on in place of a split, if there is one."""
        return self._load(self._test, section.test_path, section)

    @property
    def synthetic(self) -> bool:
        """Whether any speech was the demo corpus's."""
        if not registry().has("default", "demo corpus"):
            return False
        demo = registry().default("demo corpus")
        folders = [source for source, _ in self._loaded if isinstance(source, Path)]
        return any(folder.resolve().is_relative_to(demo) for folder in folders)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(n for corpus in self._loaded.values() for n in corpus.notes))

    @property
    def skipped(self) -> list[Problem]:
        return list(dict.fromkeys(p for corpus in self._loaded.values() for p in corpus.skipped))

    def _load(
        self, given: Sequence[Utterance] | None, folder: Path | None, section: CorpusSection
    ) -> Corpus | None:
        key = folder if given is None else id(given), identity(section)
        if key not in self._loaded and given is not None:
            self._loaded[key] = section.adopt(given)
        elif key not in self._loaded and folder is not None:
            self._loaded[key] = section.read(folder)
            self._loaded[key].path = folder
        return self._loaded.get(key)


def counts(utterances: Sequence[Utterance]) -> dict[str, Any]:
    """Return how many `utterances`, `speakers` and `minutes` there are."""
    return {
        "utterances": len(utterances),
        "speakers": len({each.speaker for each in utterances} - {None}),
        "minutes": round(sum(each.audio.duration for each in utterances) / 60, 2),
    }


def counts_phrase(utterances: Sequence[Utterance]) -> str:
    """Return the counts in words: "96 utterances of 12 speakers (4.9 min)"."""
    count, speakers, minutes = counts(utterances).values()
    who = f" of {counted(speakers, 'speaker')}" if speakers else ""
    return f"{counted(count, 'utterance')}{who} ({minutes:,.1f} min)"


def speech_digests(tested: Iterable[Utterance], made_by: object = None) -> dict[str, str]:
    """Return hashes of the `speech` and `labels` of a test. `made_by` describes `prepare`."""
    ordered = sorted(set(tested), key=lambda each: each.id)
    return {
        "speech": digest_of([(u.id, u.speaker, u.audio.digest) for u in ordered], made_by),
        "labels": digest_of([each.reference and list(each.reference) for each in ordered]),
    }
