"""Corpus steps: utterances to utterances, labels included."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from phonekit.data import Utterance, digest_of
from phonekit.kinds.component import Component


def random_for(*key: object) -> np.random.Generator:
    """A generator that depends on its key alone, such as a seed and an utterance's id."""
    return np.random.default_rng(int(digest_of(*key), 16))


class CorpusStep(Component):
    """Runs on each side of a split apart. Its utterances have unique ids and lazy audio."""

    kind: ClassVar[str] = "corpus-step"

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        raise NotImplementedError
