"""Phone or word error rate: the edit distance between two label sequences."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Annotated, Any, ClassVar

from rapidfuzz.distance import Editops, Levenshtein

from phonekit import Counts, Tier, TierMetric

_ERRORS = {"replace": "substitutions", "delete": "deletions", "insert": "insertions"}
_MOST_CONFUSED_LABELS = 100  # a matrix of a whole vocabulary of words would be vast


def edits(reference: Sequence[Hashable], predicted: Sequence[Hashable]) -> Editops:
    """Return a shortest list of edits from one sequence to the other, found in linear memory."""
    # RapidFuzz compares hashes, and is quickest on small integers.
    codes = {label: code for code, label in enumerate(dict.fromkeys([*reference, *predicted]))}
    return Levenshtein.editops([codes[x] for x in reference], [codes[x] for x in predicted])


class ErrorRate(TierMetric):
    """Substitutions, deletions and insertions, each as a share of the reference's labels.

    All labels of silence count as one label.
    """

    lower_is_better: ClassVar[frozenset[str]] = frozenset({"error_rate", *_ERRORS.values()})
    ignore_silence: Annotated[bool, "Leave silence out, as word error rate does."] = False
    merge_repeats: Annotated[bool, "Count a run of one label once, on both sides."] = False

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        silence = reference.silence | predicted.silence
        truth, guess = self._labels(reference, silence), self._labels(predicted, silence)
        steps = edits(truth, guess)
        counts: Counter[Hashable] = Counter(_ERRORS[edit.tag] for edit in steps)
        for tag, start, stop, other, _ in steps.as_opcodes().as_list():
            if tag in ("equal", "replace"):
                counts.update(
                    zip(truth[start:stop], guess[other : other + stop - start], strict=True)
                )
        counts["labels"] = len(truth)
        return counts

    def values(self, counts: Counts) -> dict[str, float]:
        # Insertions into an empty reference are errors all the same.
        shares = {name: counts.get(name, 0) / max(counts["labels"], 1) for name in _ERRORS.values()}
        return {"error_rate": sum(shares.values()), **shares}

    def details(self, counts: Counts) -> dict[str, Any]:
        """Return the confusion matrix of matched and substituted labels, if any was substituted."""
        pairs = Counter({key: count for key, count in counts.items() if isinstance(key, tuple)})
        confused = [label for (a, b), _ in pairs.most_common() if a != b for label in (a, b)]
        labels = sorted(list(dict.fromkeys(confused))[:_MOST_CONFUSED_LABELS])
        matrix = [[int(pairs[a, b]) for b in labels] for a in labels]
        return {"confusion": {"labels": labels, "counts": matrix}} if labels else {}

    def _labels(self, tier: Tier, silence: frozenset[str]) -> list[str]:
        labels = ["" if label in silence else label for label in tier.labels]
        if self.merge_repeats:
            labels = [label for label, _ in groupby(labels)]
        return [label for label in labels if label] if self.ignore_silence else labels
