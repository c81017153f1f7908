"""How close an aligner puts both edges of each word to where they belong."""

from collections.abc import Hashable
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import MinLen

from phonekit import Counts, FloatArray, Tier, TierMetric, ratio
from phonekit_segmenters.metrics.boundaries import Milliseconds
from phonekit_segmenters.metrics.counterparts import paired
from phonekit_segmenters.metrics.matching import within


def edge_errors(reference: Tier, predicted: Tier) -> FloatArray:
    """Return how much later each word's start and end are predicted, in seconds: (words, 2).

    Words are paired in order by their letters and digits, whatever their case. The errors of a
    word that the prediction lacks are infinite.

    Args:
        reference: A tier of words.
        predicted: Another, which may differ in its pauses and in some words.

    >>> ours = Tier.from_intervals("words", [(0.0, 1.0, "a"), (1.0, 2.0, "cat")])
    >>> edge_errors(ours, Tier.from_intervals("words", [(1.25, 2.0, "Cat.")])).tolist()
    [[inf, inf], [0.25, 0.0]]
    """
    (ours, wanted), (theirs, found) = _words(reference), _words(predicted)
    errors = np.full(wanted.shape, np.inf)
    rows, others = paired(ours, theirs)
    errors[rows] = found[others] - wanted[rows]
    return errors


def _words(tier: Tier) -> tuple[list[str], FloatArray]:
    words = [x for x in tier if x.label not in tier.silence]
    spellings = ["".join(filter(str.isalnum, word.label.casefold())) for word in words]
    return spellings, np.reshape([(word.start, word.end) for word in words], (-1, 2))


class WordEdges(TierMetric):
    """The share of the words' starts and ends within each tolerance, and their mean error.

    It scores the words over each tier or, where there are none, the tier itself. A missing word
    is outside every tolerance, and is not in the mean.

    >>> words = Tier.from_intervals("words", [(0.0, 1.0, "a")])
    >>> metric = WordEdges(tolerances_ms=(25,))
    >>> metric.values(metric.count(words, Tier.from_intervals("words", [(0.0, 1.25, "a")])))
    {'word_within_25ms': 0.5, 'word_error_ms': 125.0}
    """

    lower_is_better: ClassVar[frozenset[str]] = frozenset({"word_error_ms"})
    tolerances_ms: Annotated[
        tuple[Milliseconds, ...], MinLen(1), "Each gives a value named like `word_within_25ms`."
    ] = (25.0, 50.0)

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        errors = edge_errors(reference.parent or reference, predicted.parent or predicted).ravel()
        found = np.abs(errors[np.isfinite(errors)])
        if not len(found):  # or finding no word would be the best result of all
            found = np.full(len(errors), reference.end - reference.start)
        counts: dict[Hashable, float] = {"edges": len(errors), "found": len(found)}
        for ms in self.tolerances_ms:
            counts["within", ms] = int(within(errors, tolerance=ms / 1000).sum())
        return {**counts, "error_ms": 1000 * float(found.sum())}

    def values(self, counts: Counts) -> dict[str, float]:
        shares = {
            f"word_within_{ms:g}ms": ratio(counts["within", ms], counts["edges"])
            for ms in self.tolerances_ms
        }
        return shares | {"word_error_ms": ratio(counts["error_ms"], counts["found"])}
