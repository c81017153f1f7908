"""The trials that a recipe asks for."""

from dataclasses import dataclass
from typing import Any

from phonekit.data import Corpus, digest_of
from phonekit.evaluate.corpora import Corpora, counts, counts_phrase, speech_digests
from phonekit.evaluate.trial import Trial
from phonekit.recipe.protocol import Protocol
from phonekit.recipe.split import Fold
from phonekit.recipe.variants import Variant


@dataclass(frozen=True)
class Plan:
    """One row's trials, with a sentence, counts and notes on their data."""

    protocol: Protocol
    trials: list[Trial]
    sentence: str
    corpus: dict[str, Any]
    notes: list[str]
    digests: dict[str, str]


def plan(variant: Variant, corpora: Corpora, *, first: bool) -> Plan:
    """Return a row's trials. The `first` row keeps its predictions and one fitted system."""
    protocol: Protocol = variant.protocol.build()
    own, test = corpora.own(protocol.corpus), corpora.test(protocol.corpus)
    utterances, others = own.utterances, None if test is None else test.utterances
    notes = protocol.split.unused_lists(utterances, own_test=test is not None)
    trials: list[Trial] = []
    for seed in range(protocol.seed, protocol.seed + protocol.repeats):
        folds, how = protocol.split.divide(utterances, others, seed)
        keeps = first and seed == protocol.seed
        trials += [
            Trial(variant.system, variant.protocol, fold, seed, keeps, keeps and fold is folds[0])
            for fold in folds
        ]
    sentence, corpus = f"{_phrase(own)}; {how}", _facts(own)
    if test is not None:
        sentence += f", {_phrase(test)}"
        corpus["test"] = _facts(test)
    if len(folds) == 1 or protocol.split.max_train or protocol.split.max_test:
        sentence += f"; {len(folds[0].train):,} utterances to train, {len(folds[0].test):,} to test"
    if protocol.repeats > 1:
        sentence += f"; {protocol.repeats} repeats"
    if variant.system.build().learns and protocol.split.by != "transcripts":
        notes += _leaks(folds)
    return Plan(protocol, trials, f"{sentence}.", corpus, notes, _digests(variant, trials))


def _digests(variant: Variant, trials: list[Trial]) -> dict[str, str]:
    """Return the hashes by which another run's row can be told to have had the same test."""
    keys = variant.protocol.as_recipe()
    split = [sorted(each.id for each in trial.fold.train) for trial in trials]
    # What `prepare` makes of a test set may depend on the seed and on the fold.
    made_by = (keys["prepare"], keys["seed"], split) if keys["prepare"] else None
    found = speech_digests((each for trial in trials for each in trial.fold.test), made_by)
    columns = {
        f"column {k}": digest_of(v) for k, v in (keys["conditions"] | keys["groups"]).items()
    }
    return found | {"split": digest_of(split)} | columns


def _phrase(corpus: Corpus) -> str:
    name = "" if corpus.path is None else f"{corpus.path.name}: "
    return name + counts_phrase(corpus.utterances)


def _facts(corpus: Corpus) -> dict[str, Any]:
    return {"path": str(corpus.path or ""), **counts(corpus.utterances)}


def _leaks(folds: list[Fold]) -> list[str]:
    """Return a note on anything that training and test share, since it flatters a score."""
    notes = []
    for fold in folds:
        trained, tested = ({each.speaker for each in side} for side in (fold.train, fold.test))
        if None in trained | tested:
            notes.append("Speakers are unknown, so training and test may share them.")
        elif trained & tested:
            notes.append("Training and test share speakers.")
        heard = {each.audio.digest for each in fold.train}
        if again := [each.id for each in fold.test if each.audio.digest in heard]:
            notes.append(f"Some test recordings are also among the training ones: {again[0]}.")
    return list({note.partition(":")[0]: note for note in notes}.values())
