"""What `phonekit score` does: any tool's label files against references."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from phonekit import Results, TierMetric, build
from phonekit.host import parameters, registry, score_tiers
from phonekit_app.corpus.comparing import Comparison, compare
from phonekit_app.corpus.overrides import Changes, Reading, applied


class Scoring(Reading):
    metrics: Annotated[Sequence[TierMetric], "The scores. The first is the headline."]


def score_files(
    reference: Path,
    predicted: Path,
    changes: Changes = (),
    *,
    predicted_tier: str | None = None,
    tolerance_ms: float | None = None,
    rate: int | None = None,
) -> Results:
    """Scores of boundaries and, where the prediction has the reference's labels, of those too."""
    labelled = registry().default("labelled score metrics")
    names = [*registry().default("score metrics"), *labelled]
    if tolerance_ms is not None:
        classes = {name: registry().entry("metric", name).load() for name in names}
        tolerant = [name for name in names if "tolerance_ms" in parameters(classes[name])]
        changes = [{f"metrics.{name}.tolerance_ms": tolerance_ms for name in tolerant}, *changes]
    settings = build(Scoring, applied(changes, {"metrics": names}))
    compared = compare(
        reference, predicted, settings.corpus, predicted_tier=predicted_tier, rate=rate
    )
    metrics = settings.metrics
    if not _shares_labels(compared):
        metrics = [m for m in metrics if not (m.spec and m.spec.name in labelled)] or metrics
    results = score_tiers(compared.pairs, metrics, name=predicted.absolute().name)
    results.notes += compared.notes
    results.skipped += compared.failed
    return results


def _shares_labels(compared: Comparison) -> bool:
    known = {label for utterance, _ in compared.pairs for label in utterance.tier.labels}
    return any(known.intersection(tier.labels) - tier.silence for _, tier in compared.pairs)
