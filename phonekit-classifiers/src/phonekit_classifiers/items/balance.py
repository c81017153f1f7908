"""Drawing the same number of items, or the same time, from every class."""

from typing import Annotated, Any

import numpy as np
from annotated_types import Ge, Gt

from phonekit import Array, BoolArray, FloatArray, Items, PhonekitError, random_for

_ALL_BUT_ROUNDING = 1 - 1e-9  # a sum of durations may fall just short of the time that it is


def draw_quota(
    labels: Array, sizes: FloatArray, *, quota: float, random: np.random.Generator
) -> BoolArray:
    """Return which items to keep: random ones of each class, until `sizes` sum to `quota`."""
    kept = np.zeros(len(labels), dtype=bool)
    order = random.permutation(len(labels))
    shuffled = labels[order]
    for label in np.unique(labels):
        members = order[shuffled == label]
        before = np.cumsum(sizes[members]) - sizes[members]
        kept[members[before < quota * _ALL_BUT_ROUNDING]] = True
    return kept


class Balanced(Items):
    """Items that can be drawn equally from each class for training. Tests use them all."""

    balance: Annotated[bool, "Train on as many items of each class as the rarest has."] = False
    per_class: Annotated[int | None, Ge(1), "Train on at most this many items of a class."] = None
    seconds_per_class: Annotated[float | None, Gt(0), "Train on this much time of a class."] = None
    seed: Annotated[int, Ge(0), "Seeds the draw."] = 0

    def __post_init__(self) -> None:
        if self.seconds_per_class and (self.balance or self.per_class):
            raise PhonekitError(
                "Classes are evened out by time or by number. "
                "Remove 'seconds_per_class', or else 'balance' and 'per_class'."
            )

    def draw(self, labels: Array, seconds: FloatArray, *, training: bool) -> BoolArray:
        quota = self.seconds_per_class or self.per_class or 0
        if not training or not (quota or self.balance) or not len(labels):
            return super().draw(labels, seconds, training=training)
        sizes = seconds if self.seconds_per_class else np.ones(len(labels))
        classes, index = np.unique(labels, return_inverse=True)
        totals = np.bincount(index, sizes)
        self.short_classes_ = classes[totals < quota * _ALL_BUT_ROUNDING].tolist()
        if self.balance:
            quota = min(quota or len(labels), totals.min())
        return draw_quota(labels, sizes, quota=quota, random=random_for(self.seed, "draw"))

    def summary(self) -> dict[str, Any]:
        if not (short := getattr(self, "short_classes_", None)):
            return {}
        wanted = f"{self.per_class:,} items" if self.per_class else f"{self.seconds_per_class:g} s"
        outcome = "all were cut to the rarest" if self.balance else "they gave all that they have"
        note = f"Some classes have less than the {wanted} asked for training, so {outcome}."
        return {"short_classes": short, "notes": [note]}
