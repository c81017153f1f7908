"""The baseline of classification: always the commonest label."""

from collections.abc import Mapping

import numpy as np

from phonekit import Decisions, ItemBaseline
from phonekit_classifiers.items.segments import NOT_A_WORD


class Majority(ItemBaseline):
    """Always answers the label that was commonest in training; on a tie, the first by name."""

    def __call__(self, decisions: Decisions, training: Mapping[str, int]) -> Decisions:
        # A label that only training has, such as that of non-words, is never right in a test.
        counts = [0 if c == NOT_A_WORD else training.get(c, 0) for c in decisions.classes.tolist()]
        chosen = np.zeros(decisions.log_scores.shape, dtype=bool)
        chosen[:, np.argmax(counts)] = True
        # A metric may need more than scores, such as `accepts`: the same choice serves.
        extras = dict.fromkeys(decisions.extras, chosen)
        return Decisions(decisions.spans, decisions.classes, np.where(chosen, 0.0, -1.0), extras)
