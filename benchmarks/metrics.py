"""Every registered metric, on a sentence and on an hour, and the boundaries beside mir_eval."""

import harness  # isort: skip

import itertools
from dataclasses import replace
from functools import partial

import numpy as np
from mir_eval.util import match_events

import phonekit
import speech
from phonekit import Decisions, ItemMetric, Metric, Spans, Tier
from phonekit.plugins.registry import registry
from phonekit_classifiers import BOUNDARY
from phonekit_segmenters.metrics.matching import match

RANDOM = np.random.default_rng(0)


def hour(tiers: list[Tier]) -> Tier:
    parts, now = [], 0.0
    for tier in itertools.cycle(tiers):
        parts.append(tier.placed(now, now := now + tier.end))
        if now >= 3600:
            break
    return Tier.joined(parts, start=0, end=now)


def predicted(reference: Tier) -> Tier:
    """The tier with its times off by about 10 ms, and a tenth each of its labels lost and wrong."""
    kept = np.flatnonzero(RANDOM.random(len(reference)) > 0.1)
    times = np.sort(reference.starts[kept[1:]] + RANDOM.normal(0, 0.01, len(kept) - 1))
    labels = np.array(reference.labels)[kept]
    labels = np.where(RANDOM.random(len(kept)) > 0.1, labels, RANDOM.permutation(labels))
    tier = Tier.from_boundaries(times, reference.end, labels=labels.tolist())
    return replace(tier, silence=reference.silence)


def decisions(reference: Tier, metric: str) -> Decisions:
    """Random scores for the tier's intervals, with all that any metric of items asks for."""
    labels = np.array(reference.labels)
    if metric == "frame-detection":
        labels = RANDOM.choice([BOUNDARY, "phone"], len(labels))
    spans = Spans(reference.starts, reference.ends, labels, np.full(len(labels), "vv"))
    outputs = RANDOM.random((len(labels), len(classes := np.unique(labels))))
    return Decisions(spans, classes, np.log(outputs), {"outputs": outputs, "accepts": outputs})


if __name__ == "__main__":
    tiers = [tier for _, tier in speech.sentences()]
    sizes = {"a sentence": tiers[0], "an hour": hour(tiers)}
    for name in sorted(registry().names("metric")):
        metric = phonekit.build(Metric, name)
        for size, tier in sizes.items():
            if isinstance(metric, ItemMetric):
                count = partial(metric.count, decisions(tier, name))
            else:
                count = partial(metric.count, tier, predicted(tier))
            spent = harness.best(count, budget=0.1)
            harness.report(f"`{name}`, {size}", spent, "the audio", tier.end)
    for size, tier in sizes.items():
        times = tier.boundaries, predicted(tier).boundaries
        ours = harness.best(partial(match, *times, tolerance=0.02), budget=0.1)
        theirs = harness.best(partial(match_events, *times, 0.02), budget=0.1)
        harness.report(f"matching boundaries, {size}", ours, "mir_eval", theirs, goal=2)
