"""Items: what a pipeline classifies."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from phonekit.data import Array, BoolArray, FloatArray, Grid, Tier
from phonekit.kinds.component import Component


@dataclass(frozen=True, eq=False)
class Spans:
    """Labelled stretches of one recording, in seconds. Each stands for the frames centred in it.

    >>> spans = Spans(np.array([0.0, 0.2]), np.array([0.2, 0.5]), np.array(["m", "a"]))
    >>> spans[spans.labels == "a"].starts.tolist()
    [0.2]
    """

    starts: FloatArray
    ends: FloatArray
    labels: Array
    tags: Array | None = None
    """A word for each span that a metric may group by, such as the type of a boundary."""

    @classmethod
    def whole(cls, duration: float) -> "Spans":
        """Return one unlabelled span from 0 to `duration` seconds."""
        return cls(np.zeros(1), np.array([duration]), np.array([""]))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, kept: Array) -> "Spans":
        tags = None if self.tags is None else self.tags[kept]
        return Spans(self.starts[kept], self.ends[kept], self.labels[kept], tags)


class Items(Component):
    """Turns a reference tier into labelled spans. Define `select`; to balance classes, `draw`.

    >>> class Onsets(Items):
    ...     def select(self, tier, grid, *, training):
    ...         return Spans(tier.starts, tier.starts + 0.03, np.array(tier.labels))
    """

    kind: ClassVar[str] = "items"
    tokens: ClassVar[bool] = True
    """Whether the spans are segments of any length, and not single frames."""
    balanced_test: ClassVar[bool] = False
    """Whether `draw` evens out the test side too, so that no label is the commonest there."""

    def select(self, tier: Tier, grid: Grid, *, training: bool) -> Spans:
        """Return the items of one reference tier, whose recording has its frames on `grid`."""
        raise NotImplementedError

    def draw(self, labels: Array, seconds: FloatArray, *, training: bool) -> BoolArray:
        """Return which spans to keep, given the labels and lengths of all on a side of a split."""
        return np.ones(len(labels), dtype=bool)

    def extent(self, starts: FloatArray, ends: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the starts and ends of what the classifier sees, which may include context."""
        return starts, ends
