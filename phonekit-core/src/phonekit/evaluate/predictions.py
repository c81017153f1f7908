"""A fitted system's predictions for test utterances, counted beside the baseline's."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from phonekit import parallel
from phonekit.data import Tier, Utterance
from phonekit.errors import PhonekitError
from phonekit.evaluate.datasets import transcript_of
from phonekit.evaluate.trial_result import metric_counts
from phonekit.kinds import Counts, ItemBaseline, ItemMetric, Metric, Segmenter, TierBaseline
from phonekit.plugins import build
from phonekit.plugins.registry import registry
from phonekit.recipe.system import scored_pipeline

Labels = Mapping[str, int]


class Counted(NamedTuple):
    """One utterance's predicted tier, with each metric's counts for it and for the baseline."""

    own: list[Counts]
    baseline: list[Counts]
    tier: Tier


def baseline_name(*, on_items: bool) -> str:
    """Return the name of the baseline for items or for tiers; "" if no plugin offers one."""
    role = "item baseline" if on_items else "tier baseline"
    return str(registry().default(role)) if registry().has("default", role) else ""


def predict(
    system: Any, utterances: Sequence[Utterance], metrics: Sequence[Metric], labels: Labels
) -> list[Counted]:
    """Return each utterance's prediction with its counts. `labels` counts the training labels.

    A segmenter that holds a pipeline can be scored on items and on tiers, from one fit.
    """
    on_items = [metric for metric in metrics if isinstance(metric, ItemMetric)]
    on_tiers = [metric for metric in metrics if metric not in on_items]
    items = _classify(scored_pipeline(system), utterances, on_items) if on_items else []
    if not isinstance(system, Segmenter):
        return items
    name = baseline_name(on_items=False)
    segment = partial(_segment, system, name and build(TierBaseline, name), on_tiers, labels)
    seconds = [each.audio.duration for each in utterances]
    tiers = parallel.map(segment, utterances, seconds=seconds, title="Segmenting")
    # Each metric of items goes back to its place among those of tiers.
    for by_items, by_tiers in zip(items, tiers, strict=False):
        for index, metric in enumerate(on_items):
            by_tiers.own.insert(metrics.index(metric), by_items.own[index])
            by_tiers.baseline.insert(metrics.index(metric), by_items.baseline[index])
    return tiers


def _segment(
    segmenter: Segmenter, baseline: Any, metrics: list[Metric], labels: Labels, utterance: Utterance
) -> Counted:
    transcript = transcript_of(utterance) if segmenter.needs_transcript else None
    try:
        tier = segmenter(utterance.audio, transcript)
    except PhonekitError as error:
        raise type(error)(f"{utterance.id}: {error}") from error
    count = partial(metric_counts, metrics, utterance.tier)
    trivial = count(baseline(tier, labels, transcript)) if baseline else [{} for _ in metrics]
    return Counted(count(tier), trivial, tier)


def _classify(
    pipeline: Any, utterances: Sequence[Utterance], metrics: Sequence[ItemMetric]
) -> list[Counted]:
    name = baseline_name(on_items=True)
    baseline = build(ItemBaseline, name) if name else None
    decided = pipeline.decide(utterances, [name for metric in metrics for name in metric.needs])
    count, counted = partial(metric_counts, metrics), []
    for utterance, own in zip(utterances, decided, strict=True):
        trivial = count(baseline(own, pipeline.label_counts_)) if baseline else [{}] * len(metrics)
        counted.append(Counted(count(own), trivial, own.as_tier(utterance.audio.duration)))
    return counted
