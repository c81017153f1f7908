"""Corpus steps: utterances to utterances, labels included."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from phonekit.data import Utterance, digest_of
from phonekit.kinds.component import Component


def random_for(*key: object) -> np.random.Generator:
    """Return a random generator that depends on its key alone, such as a seed and an id.

    >>> random_for(0, "anna/a").random() == random_for(0, "anna/a").random()
    True
    """
    return np.random.default_rng(int(digest_of(*key), 16))


class CorpusStep(Component):
    """Maps utterances to utterances, for a recipe's `prepare` or `augment`. Define `__call__`.

    It runs on each side of a split apart. What it returns must have unique ids, and should have
    lazy audio.

    >>> class Short(CorpusStep):
    ...     def __call__(self, utterances):
    ...         return [each for each in utterances if each.audio.duration < 5]
    """

    kind: ClassVar[str] = "corpus-step"

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        raise NotImplementedError
