"""Items: what a pipeline classifies."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from phonekit.data import Array, BoolArray, FloatArray, Grid, Tier
from phonekit.kinds.component import Component


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of one recording, in seconds. Each stands for the frames centred in it."""

    starts: FloatArray
    ends: FloatArray
    labels: Array
    tags: Array | None = None
    """A word for each span that a metric may group by, such as the type of a boundary."""

    @classmethod
    def whole(cls, duration: float) -> "Spans":
        return cls(np.zeros(1), np.array([duration]), np.array([""]))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, kept: Array) -> "Spans":
        tags = None if self.tags is None else self.tags[kept]
        return Spans(self.starts[kept], self.ends[kept], self.labels[kept], tags)


class Items(Component):
    """Turns a reference tier into labelled spans. Define `select`; to balance classes, `draw`."""

    kind: ClassVar[str] = "items"
    tokens: ClassVar[bool] = True
    """Whether the spans are segments of any length, and not single frames."""
    balanced_test: ClassVar[bool] = False
    """Whether `draw` evens out the test side too, so that no label is the commonest there."""

    def select(self, tier: Tier, grid: Grid, *, training: bool) -> Spans:
        raise NotImplementedError

    def draw(self, labels: Array, seconds: FloatArray, *, training: bool) -> BoolArray:
        """Which spans to keep, given the labels and durations of all on one side of a split."""
        return np.ones(len(labels), dtype=bool)

    def extent(self, starts: FloatArray, ends: FloatArray) -> tuple[FloatArray, FloatArray]:
        """What the classifier sees of each span, which may include context."""
        return starts, ends
