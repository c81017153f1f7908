"""The contract of a metric."""

import json
import math
from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from phonekit.data import Array, Grid, Tier
from phonekit.errors import PhonekitError
from phonekit.kinds import Decisions, ItemMetric, Items, Metric, Spans
from phonekit.plugins import build
from phonekit.testing import samples
from phonekit.testing.classifiers import ClassifierContract
from phonekit.testing.contract import Contract, given, require

Case = tuple[Decisions] | tuple[Tier, Tier]
"""The arguments of a metric's `count`."""


def check_metric(
    metric: object,
    /,
    *,
    items: object = None,
    classifier: object = None,
    skip: Collection[str] = (),
    **settings: Any,
) -> None:
    """Hold a metric to its contract.

    Name the `items` if it scores only those, or a `classifier` that has the methods it `needs`.
    The other arguments are as for `check_feature`.

    >>> check_metric("accuracy")
    """
    MetricContract(metric, settings, items, classifier).check(skip)


class MetricContract(Contract):
    base: ClassVar = Metric
    clauses: ClassVar = ("direction", "nothing_counted", "edge_cases", "determinism", "workers")

    def __init__(
        self, metric: object, settings: Mapping[str, Any], items: object, classifier: object
    ) -> None:
        super().__init__(metric, settings)
        self._items, self._classifier = items, classifier

    def output(self, component: Metric) -> Array:
        return np.array(list(_scored(component, *self._good_and_bad).values()))

    def direction(self) -> None:
        good, bad = (_scored(self.fitted, case) for case in self._good_and_bad)
        for name in list(good)[:1]:
            sign = -1 if name in self.fitted.lower_is_better else 1
            require(
                sign * good[name] >= sign * bad[name],
                f"{name} is {good[name]:g} for the right answer and {bad[name]:g} for a wrong "
                "one. `lower_is_better` must name the values that are errors, and no others",
            )

    def nothing_counted(self) -> None:
        self._same_names(_scored(self.fitted))

    def edge_cases(self) -> None:
        for name, case in self._edge_cases().items():
            with given(name):
                self._same_names(_scored(self.fitted, case))

    def _same_names(self, values: Mapping[str, float]) -> None:
        usual = list(_scored(self.fitted, *self._good_and_bad))
        require(list(values) == usual, f"it gives the values {list(values)}, and else {usual}")

    @cached_property
    def _good_and_bad(self) -> tuple[Case, Case]:
        if isinstance(self.fitted, ItemMetric):
            right = self._decisions
            others = np.roll(right.classes, 1)[right.log_scores.argmax(axis=1)]
            return (right,), (replace(right, spans=replace(right.spans, labels=others)),)
        tier = samples.utterance().tier
        middles = ((tier.starts + tier.ends) / 2)[::3]
        return (tier, tier), (tier, samples.tier_of(middles, ["x"] * (len(middles) + 1), tier.end))

    def _edge_cases(self) -> dict[str, Case]:
        if isinstance(self.fitted, ItemMetric):
            right = self._decisions
            unknown = replace(right.spans, labels=np.full(len(right.spans), "x"))
            nothing = {name: values[:0] for name, values in right.extras.items()}
            none = Decisions(
                right.spans[np.arange(0)], right.classes, right.log_scores[:0], nothing
            )
            return {"no items": (none,), "a label never trained": (replace(right, spans=unknown),)}
        tier = samples.utterance().tier
        blank = samples.tier_of(np.empty(0), [""], tier.end)
        return {
            "no predicted boundary": (tier, blank),
            "no reference boundary": (blank, tier),
            "no boundary at all": (blank, blank),
        }

    @cached_property
    def _decisions(self) -> Decisions:
        """Right answers."""
        needs = self.fitted.needs
        if self._classifier is not None:
            source = ClassifierContract(self._classifier, {})
            extras = {method: source.call(source.fitted, method) for method in needs}
            spans = _end_to_end(source.test[1])
            return Decisions(spans, source.fitted.classes_, source.expected, extras)
        if needs:
            raise PhonekitError(f"Give check_metric a `classifier` that has {', '.join(needs)}.")
        spans = _end_to_end(samples.tokens(0, frames=False)[1])
        if self._items is not None:
            tier = samples.utterance().tier
            grid = Grid(int(tier.end * 100), hop=0.01, window=0.02, origin=0.01)
            spans = build(Items, self._items).select(tier, grid, training=False)
        classes = np.unique(spans.labels)
        scores = np.log(np.where(spans.labels[:, None] == classes, 0.9, 0.05))
        return Decisions(spans, classes, samples.read_only(scores))


def _end_to_end(labels: Array) -> Spans:
    edges = samples.read_only(np.arange(len(labels) + 1) / 10)
    return Spans(edges[:-1], edges[1:], labels)


def _scored(metric: Any, *cases: Case) -> dict[str, float]:
    """The values of the cases' summed counts."""
    total: Counter[Hashable] = Counter()
    for case in cases:
        total.update(dict(metric.count(*case)))
    values = dict(metric.values(total))
    numbers = [*total.values(), *values.values()]
    require(all(map(math.isfinite, numbers)), "its counts or values hold NaN or infinity")
    json.dumps(metric.details(total), default=lambda array: array.tolist())
    return values
