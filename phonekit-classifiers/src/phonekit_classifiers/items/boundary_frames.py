"""Frames on and off phone boundaries, by the rule of Al-Hassani et al. (2021, section 3.2)."""

from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Ge, Interval

from phonekit import (
    Array,
    BoolArray,
    FloatArray,
    Grid,
    IntArray,
    Items,
    PhonekitError,
    Spans,
    Tier,
    random_for,
)
from phonekit_classifiers.items.balance import draw_quota
from phonekit_classifiers.items.frames import frame_spans

BOUNDARY = "boundary"
"""The label of a frame that holds a boundary."""
PHONE = "phone"
BOUNDARY_TYPES = ("vv", "uv", "uu")
"""The tags of boundary frames, by how many of the two phones are unvoiced."""

_TIMIT_CLOSURES = ("bcl", "dcl", "gcl", "pcl", "tcl", "kcl")
_TIMIT_UNVOICED = ("p", "t", "k", "q", "ch", "f", "th", "s", "sh", "hh")
_USUAL_TRAINING_FRAMES = 20_000


def nearest_boundaries(boundaries: FloatArray, grid: Grid, *, reach: float) -> IntArray:
    """Return each frame's nearest boundary's index, or -1 if over `reach` seconds off."""
    if not len(boundaries):
        return np.full(grid.count, -1)
    nearest = np.searchsorted((boundaries[:-1] + boundaries[1:]) / 2, grid.times)
    return np.where(np.abs(boundaries[nearest] - grid.times) <= reach + 1e-9, nearest, -1)


def neighbours_among(tier: Tier, labels: frozenset[str]) -> IntArray:
    """Return for each boundary how many of its two intervals have one of the labels."""
    among = np.array([label in labels for label in tier.labels], dtype=bool)
    ending, starting = (np.isin(tier.boundaries, edge[among]) for edge in (tier.ends, tier.starts))
    return ending.astype(np.intp) + starting


class BoundaryFrames(Items):
    """Frames that hold a boundary well inside them, and as many that do not.

    Where the corpus has fewer than `train_per_class`, the training and test sizes shrink alike.

    >>> tier = Tier.from_boundaries([0.025], 0.05, labels=["a", "b"])
    >>> BoundaryFrames().select(tier, Grid(3, 0.015, 0.02, 0.01), training=True).labels.tolist()
    ['phone', 'boundary', 'phone']
    """

    tokens: ClassVar[bool] = False
    balanced_test: ClassVar[bool] = True
    tolerance_ms: Annotated[
        float,
        Interval(gt=0, le=200),
        "The width of the frame's middle, where a boundary counts: 16 ms less 3 ms at each end.",
    ] = 10.0
    train_per_class: Annotated[
        int | None, Ge(1), "Training frames of each class; by default all there are, up to 20,000."
    ] = None
    test_per_class: Annotated[int, Ge(1), "Test frames of each class, at most."] = 3_000
    out_of: Annotated[
        int | None,
        Ge(1),
        "The training frames of each class that a corpus needs for the full sizes, if more than "
        "train_per_class. Rows of different sizes then keep their proportions.",
    ] = None
    outer_silence: Annotated[bool, "Keep the silence before and after the speech."] = False
    pause_boundaries: Annotated[bool, "Keep the boundaries between two pauses."] = False
    pauses: Annotated[tuple[str, ...], "Labels that count as pauses, besides silence."] = (
        _TIMIT_CLOSURES
    )
    unvoiced: Annotated[tuple[str, ...], "Unvoiced labels besides pauses."] = _TIMIT_UNVOICED
    seed: Annotated[int, Ge(0), "Seeds the draw."] = 0

    def select(self, tier: Tier, grid: Grid, *, training: bool) -> Spans:
        # On a coarser grid the middle widens to one hop, or some boundaries would have no frame.
        reach = max(self.tolerance_ms / 1000, grid.hop) / 2
        held = nearest_boundaries(tier.boundaries, grid, reach=reach)
        pauses = tier.silence.union(self.pauses)
        kept = (grid.times > tier.start) & (grid.times < tier.end)
        if not self.outer_silence:
            first = tier.starts[~tier.silent].min(initial=np.inf)
            last = tier.ends[~tier.silent].max(initial=-np.inf)
            kept &= (grid.times >= first - reach) & (grid.times <= last + reach)
        if not self.pause_boundaries:
            kept &= ~np.isin(held, np.flatnonzero(neighbours_among(tier, pauses) == 2))
        types = np.array(BOUNDARY_TYPES)[neighbours_among(tier, pauses.union(self.unvoiced))]
        labels = np.where(held[kept] >= 0, BOUNDARY, PHONE)
        return frame_spans(grid, np.flatnonzero(kept), labels, np.append(types, "")[held[kept]])

    def draw(self, labels: Array, seconds: FloatArray, *, training: bool) -> BoolArray:
        available = int(min(np.sum(labels == BOUNDARY), np.sum(labels == PHONE)))
        if training:
            if not available:
                raise PhonekitError(
                    "The training utterances need frames both on and off boundaries. "
                    "Use a tier with several intervals in a recording, such as the phones."
                )
            wanted = self.train_per_class or min(available, _USUAL_TRAINING_FRAMES)
            self.factor_ = min(1.0, available / max(wanted, self.out_of or 0))
            self.training_size_ = self._scaled(wanted)
        size = self.training_size_ if training else self._scaled(self.test_per_class)
        random = random_for(self.seed, training)
        return draw_quota(labels, np.ones(len(labels)), quota=min(size, available), random=random)

    def summary(self) -> dict[str, Any]:
        train, test = self.training_size_, self._scaled(self.test_per_class)
        summary: dict[str, Any] = {"train_per_class": train, "test_per_class": test}
        if self.factor_ < 1:
            summary["notes"] = [
                f"The corpus has too few boundary frames, so the sizes were scaled down to "
                f"{self.factor_:.0%}: {train:,} of each class for training, and up to {test:,} for "
                "testing, in the first fit."
            ]
        return summary

    def _scaled(self, size: int) -> int:
        return max(round(size * self.factor_), 1)
