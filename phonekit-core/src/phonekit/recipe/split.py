"""The split of a corpus into what is trained on and what is tested on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from annotated_types import Ge, Interval

from phonekit.data import Utterance
from phonekit.errors import PhonekitError
from phonekit.kinds import Component, random_for
from phonekit.plugins.registry import registry
from phonekit.recipe.patterns import matches
from phonekit.recipe.yaml_text import read_yaml

DEFAULT_FOLDS = 4
_TRAIN_FOLDER = re.compile(r"(^|/)train(ing)?([ _-]set)?/", re.IGNORECASE)
_TEST_FOLDER = re.compile(r"(^|/)test(ing)?([ _-]set)?/", re.IGNORECASE)
Utterances = Sequence[Utterance]
Patterns = Sequence[str] | str


@dataclass(frozen=True)
class Fold:
    """The utterances of one fit: to train on, to test on, and to choose a sweep's winner on."""

    train: Utterances
    test: Utterances
    dev: Utterances = ()


class Split(Component):
    """A recipe's `split` section: what is trained on and what is tested on."""

    kind: ClassVar[str] = "section"
    by: Annotated[
        Literal["speaker", "utterance", "list", "transcripts"] | None,
        "What is kept apart. Unset: the `test` list if it matches, else the corpus's own train "
        "and test folders, else speakers. `transcripts` fits an aligner on the test recordings "
        "themselves, with their label sequences and none of their times.",
    ] = None
    folds: Annotated[
        Annotated[int, Interval(ge=2, le=1000)] | None, "Cross-validation folds; 4 if unset."
    ] = None
    fraction: Annotated[
        Annotated[float, Interval(gt=0, lt=1)] | None, "Hold out this share once, without folds."
    ] = None
    train: Annotated[Patterns, "Patterns or subsets to train on; by default all the rest."] = ()
    dev: Annotated[Patterns, "Patterns or subsets on which a sweep's winner is chosen."] = ()
    test: Annotated[Patterns, "Patterns or subsets to test on."] = ()
    max_train: Annotated[Annotated[int, Ge(1)] | None, "Draw at most so many utterances."] = None
    max_test: Annotated[Annotated[int, Ge(1)] | None, "Draw at most so many utterances."] = None

    def __post_init__(self) -> None:
        if self.by == "list" and not self.test:
            raise PhonekitError("A split by list needs 'test', the patterns to test on.")
        if self.train and not self.test:
            raise PhonekitError("'train' needs 'test'. To use fewer files, set corpus.include.")
        if self.test and self.by not in (None, "list"):
            raise PhonekitError(f"A split by {self.by} takes no 'test' list. Remove one of them.")
        if self.folds and self.fraction:
            raise PhonekitError("Give 'folds' or 'fraction', not both.")

    def unused_lists(self, utterances: Utterances, *, own_test: bool) -> list[str]:
        """Return a note for each list that the split does without, and refuse any other slip.

        A `test` list may match nothing, so that a recipe made for one corpus runs on any. Then
        so may the registered subsets beside it. `own_test` says that a test corpus replaces it.
        """
        notes: list[str] = []
        for key in ("dev", "train") if own_test else ("test", "dev", "train"):
            names = _each(getattr(self, key))
            idle = [name for name in names if not _partition(utterances, name)[0]]
            standard = bool(notes) and all(registry().has("subset", name) for name in names)
            if idle and (len(idle) < len(names) or not (key == "test" or standard)):
                raise PhonekitError(
                    f"split.{key}: '{idle[0]}' matches no utterance. Patterns match a speaker, "
                    f"an id such as '{utterances[0].id}', or a part of an id."
                )
            if idle:
                notes.append(f"split.{key} ({', '.join(idle)}) matches nothing, and is not used.")
            elif names and notes and key == "train":
                raise PhonekitError("split.train matches, but split.test does not. Correct it.")
        return notes

    def divide(
        self, utterances: Utterances, others: Utterances | None, seed: int
    ) -> tuple[list[Fold], str]:
        """Return the folds and their description. `others` is a test corpus, if there is one."""
        if self.by == "transcripts":
            tested = _drawn(others or utterances, self.max_test, seed)
            fold = Fold(_drawn(tested, self.max_train, seed), tested)
            return [fold], "fitted on the test recordings without their times"
        dev, rest = _partition(utterances, self.dev)
        if others is None:
            folds, how = self._listed(rest) or self._grouped(rest, seed)
        else:
            folds, how = [Fold(self._training(rest), others)], "tested on a corpus of its own"
        return [
            Fold(_drawn(f.train, self.max_train, seed), _drawn(f.test, self.max_test, seed), dev)
            for f in folds
        ], how

    def _training(self, utterances: Utterances) -> Utterances:
        return _partition(utterances, self.train)[0] if self.train else utterances

    def _listed(self, utterances: Utterances) -> tuple[list[Fold], str] | None:
        if self.by not in (None, "list"):
            return None
        test, rest = _partition(utterances, self.test)
        if test:
            how = f"tested on the list {', '.join(_each(self.test))}"
            return [Fold(self._training(rest), test)], how
        if self.by == "list":
            raise PhonekitError(
                f"split.test ({', '.join(_each(self.test))}) matches no utterance. Patterns "
                f"match a speaker, an id such as '{utterances[0].id}', or a part of an id."
            )
        test = [each for each in utterances if _TEST_FOLDER.search(each.id)]
        train = _without(utterances, test)
        train = [each for each in train if _TRAIN_FOLDER.search(each.id)] or train
        if train and test and self.folds is None and self.fraction is None:
            return [Fold(train, test)], "tested on the corpus's own test folder"
        return None

    def _grouped(self, utterances: Utterances, seed: int) -> tuple[list[Fold], str]:
        speakers = {each.speaker for each in utterances}
        known = None not in speakers and len(speakers) > 1
        if self.by == "speaker" and not known:
            raise PhonekitError(
                "A split by speaker needs two or more known speakers. Put each speaker in a "
                "folder, say who they are under 'corpus', or use --set split.by=utterance."
            )
        by = self.by or ("speaker" if known else "utterance")
        groups = [each.speaker if by == "speaker" else each.id for each in utterances]
        count = min(self.folds or DEFAULT_FOLDS, len(set(groups)))
        if count < 2:
            return [Fold((), utterances)], "all tested"
        from sklearn.model_selection import GroupKFold, GroupShuffleSplit

        if self.fraction is None:
            splitter = GroupKFold(count, shuffle=True, random_state=seed)
            how = f"{count} folds by {by}, pooled"
        else:
            held = min(max(round(self.fraction * len(set(groups))), 1), len(set(groups)) - 1)
            splitter = GroupShuffleSplit(1, test_size=held, random_state=seed)
            how = f"{self.fraction:.0%} held out by {by}"
        sides = splitter.split(groups, groups=groups)
        return [Fold(*([utterances[i] for i in side] for side in pair)) for pair in sides], how


def _drawn(side: Utterances, most: int | None, seed: int) -> Utterances:
    if most is None or most >= len(side):
        return side
    chosen = random_for(seed, "split").choice(len(side), most, replace=False)
    return [side[index] for index in sorted(chosen)]


def _each(patterns: Patterns) -> Sequence[str]:
    return [patterns] if isinstance(patterns, str) else patterns


def _partition(utterances: Utterances, names: Patterns) -> tuple[Utterances, Utterances]:
    """Return the utterances that the patterns or registered subsets take in, and the rest."""
    rules = [
        read_yaml(registry().entry("subset", name).target)
        if registry().has("subset", name)
        else {"include": [name]}
        for name in _each(names)
    ]
    inside = [
        each
        for each in utterances
        if any(
            matches(each.id, each.speaker, rule["include"])
            and not matches(each.id, each.speaker, rule.get("exclude", ()))
            for rule in rules
        )
    ]
    return inside, _without(utterances, inside)


def _without(utterances: Utterances, others: Utterances) -> Utterances:
    left_out = set(others)
    return [each for each in utterances if each not in left_out]
