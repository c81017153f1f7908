"""How far off the phones' durations are, which is what most phonetic studies measure."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, ClassVar

from phonekit import Counts, Tier, TierMetric, ratio
from phonekit_segmenters.metrics.counterparts import counterparts


class Durations(TierMetric):
    """The mean absolute and the mean signed error of the phones' durations, in ms.

    A phone counts if the prediction has it under the same label and in the same place in the
    sequence. `durations_compared` is the share of phones that do. If none does, the error is
    the phones' whole length, since zero would read as perfect.
    """

    lower_is_better: ClassVar[frozenset[str]] = frozenset({"duration_error_ms"})

    def count(self, reference: Tier, predicted: Tier) -> Counts:
        counts: dict[Hashable, float] = defaultdict(float)
        spoken = (reference.ends - reference.starts)[~reference.silent]
        counts["phones"], counts["ms"] = len(spoken), 1000 * float(spoken.sum())
        wanted, found = list(reference), list(predicted)
        for ours, theirs in zip(*counterparts(reference, predicted), strict=True):
            (start, end, label), guess = wanted[ours], found[theirs]
            if label == guess.label and label not in reference.silence:
                excess = 1000 * ((guess.end - guess.start) - (end - start))
                for name, amount in (("compared", 1), ("error", abs(excess)), ("bias", excess)):
                    counts[name] += amount
                    counts[name, label] += amount
        return dict(counts)

    def values(self, counts: Counts) -> dict[str, float]:
        compared, whole = counts.get("compared", 0), ratio(counts["ms"], counts["phones"])
        return {
            "duration_error_ms": counts.get("error", 0) / compared if compared else whole,
            "duration_bias_ms": counts.get("bias", 0) / compared if compared else -whole,
            "durations_compared": ratio(compared, counts["phones"]),
        }

    def details(self, counts: Counts) -> dict[str, Any]:
        labels = sorted({key[1] for key in counts if isinstance(key, tuple)})
        tokens = {label: int(counts["compared", label]) for label in labels}
        means = {
            f"duration_{name}_ms": {x: ratio(counts.get((name, x), 0), tokens[x]) for x in labels}
            for name in ("error", "bias")
        }
        return {"per_label": {**means, "tokens": tokens}}
