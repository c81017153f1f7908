"""A fitted system's answers to test utterances, counted beside the baseline's."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from phonekit import parallel
from phonekit.data import Tier, Utterance
from phonekit.errors import PhonekitError
from phonekit.evaluate.datasets import transcript_of
from phonekit.evaluate.outcome import counted
from phonekit.kinds import Counts, ItemBaseline, ItemMetric, Metric, Segmenter, TierBaseline
from phonekit.plugins import build
from phonekit.plugins.registry import registry
from phonekit.recipe.system import scored_pipeline


class Answer(NamedTuple):
    """One utterance's counts by metric, and the tier that was predicted."""

    own: list[Counts]
    baseline: list[Counts]
    tier: Tier


def baseline_name(metric: Metric) -> str:
    return str(
        registry().default(f"{'item' if isinstance(metric, ItemMetric) else 'tier'} baseline")
    )


def answer(
    system: Any,
    utterances: Sequence[Utterance],
    metrics: Sequence[Metric],
    labels: Mapping[str, int],
) -> list[Answer]:
    """A segmenter that holds a pipeline can be scored both ways, from one fit."""
    on_items = [metric for metric in metrics if isinstance(metric, ItemMetric)]
    on_tiers = [metric for metric in metrics if metric not in on_items]
    ways = []
    if on_items:
        ways.append(_classify(scored_pipeline(system), utterances, on_items))
    if isinstance(system, Segmenter):
        baseline = build(TierBaseline, registry().default("tier baseline"))
        segment = partial(_segment, system, baseline, on_tiers, labels)
        seconds = [each.audio.duration for each in utterances]
        ways.append(parallel.map(segment, utterances, seconds=seconds, title="Segmenting"))
    order = [[*on_items, *on_tiers].index(metric) for metric in metrics]

    def in_order(*parts: list[Counts]) -> list[Counts]:
        counts = [each for part in parts for each in part]
        return [counts[index] for index in order]

    return [
        Answer(
            in_order(*(p.own for p in parts)),
            in_order(*(p.baseline for p in parts)),
            parts[-1].tier,
        )
        for parts in zip(*ways, strict=True)
    ]


def _segment(
    segmenter: Segmenter,
    baseline: TierBaseline,
    metrics: Sequence[Metric],
    labels: Mapping[str, int],
    utterance: Utterance,
) -> Answer:
    transcript = transcript_of(utterance) if segmenter.needs_transcript else None
    try:
        tier = segmenter(utterance.audio, transcript)
    except PhonekitError as error:
        raise type(error)(f"{utterance.id}: {error}") from error
    own, trivial = (
        counted(metrics, utterance.tier, each)
        for each in (tier, baseline(tier, labels, transcript))
    )
    return Answer(own, trivial, tier)


def _classify(
    pipeline: Any, utterances: Sequence[Utterance], metrics: Sequence[ItemMetric]
) -> list[Answer]:
    baseline = build(ItemBaseline, registry().default("item baseline"))
    decided = pipeline.decide(utterances, [name for metric in metrics for name in metric.needs])
    return [
        Answer(
            counted(metrics, decisions),
            counted(metrics, baseline(decisions, pipeline.label_counts_)),
            decisions.as_tier(utterance.audio.duration),
        )
        for utterance, decisions in zip(utterances, decided, strict=True)
    ]
