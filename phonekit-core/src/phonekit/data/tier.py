"""Labelled intervals on a time line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonekit.data.arrays import BoolArray, FloatArray
from phonekit.data.digests import digest_of


class Interval(NamedTuple):
    """A `label` from `start` to `end` seconds. Iterating over a `Tier` gives these."""

    start: float
    end: float
    label: str


class Flag(NamedTuple):
    """A place that the user should check, from `start` to `end` seconds.

    `kind` is a word that the segmenter defines, and `text` says what is wrong.

    >>> Flag(1.5, 2.0, "mismatch", "young").kind
    'mismatch'
    """

    start: float
    end: float
    kind: str
    text: str


@dataclass(frozen=True, eq=False)
class Tier:
    """Ordered intervals between `start` and `end` seconds.

    In a corpus, silence is an interval whose label is in `silence`, and a gap is a dropped
    label: no item, though its edges are still boundaries.

    >>> tier = Tier.from_boundaries([0.2], 0.5, labels=["m", "a"], name="phones")
    >>> list(tier)[1], tier.boundaries.tolist()
    (Interval(start=0.2, end=0.5, label='a'), [0.2])
    """

    name: str
    starts: FloatArray
    """Each interval's start, in seconds."""
    ends: FloatArray
    """Each interval's end, in seconds."""
    labels: tuple[str, ...]
    start: float
    end: float
    confidences: FloatArray | None = None
    """From 0 to 1, one for each of `boundaries`."""
    scores: FloatArray | None = None
    """The confidence of each interval's label."""
    silence: frozenset[str] = frozenset({""})
    """The labels that stand for pauses."""
    points: bool = False
    """Whether it holds points, as `Tier(name, times, times, labels, start, end, points=True)`."""
    notes: tuple[str, ...] = ()
    """What the user should check, in the words of the segmenter that made it."""
    parent: "Tier | None" = None
    """The tier of larger units over this one, as words are over phones."""
    fit: float | None = None
    """From 0 to 1, how well an aligner found the audio to agree with its transcript."""
    flags: tuple[Flag, ...] = ()
    """The places that the user should check."""

    @classmethod
    def from_intervals(
        cls,
        name: str,
        intervals: Iterable[tuple[float, float, str]],
        *,
        start: float | None = None,
        end: float | None = None,
    ) -> "Tier":
        """Return a tier of (start, end, label) intervals. By default it runs from 0 to the last."""
        starts, ends, labels = tuple(zip(*intervals, strict=True)) or ((), (), ())
        return cls(
            name,
            np.array(starts, dtype=float),
            np.array(ends, dtype=float),
            tuple(labels),
            float(min((0.0, *starts)) if start is None else start),
            float(max((0.0, *ends)) if end is None else end),
        )

    @classmethod
    def from_boundaries(
        cls,
        boundaries: Sequence[float] | FloatArray,
        duration: float,
        *,
        labels: Iterable[str] | None = None,
        confidences: FloatArray | None = None,
        name: str = "segments",
    ) -> "Tier":
        """Return the tier that cuts 0 to `duration` seconds at ascending times.

        There is one label more than boundaries. An interval that comes out empty, as from a
        repeated time or one outside the recording, is left out with its label.
        """
        edges = np.concatenate([[0.0], np.clip(boundaries, 0.0, duration), [duration]])
        kept = np.flatnonzero(np.diff(edges) > 0)
        names = [""] * (len(edges) - 1) if labels is None else [str(label) for label in labels]
        if confidences is not None:
            confidences = np.asarray(confidences, dtype=float)[kept[1:] - 1]
        labels = tuple(names[index] for index in kept)
        return cls(name, edges[kept], edges[kept + 1], labels, 0.0, duration, confidences)

    @classmethod
    def joined(cls, parts: Sequence["Tier"], *, start: float, end: float) -> "Tier":
        """Return ordered parts of one time line as one tier. Their own edges count as certain."""
        scores = [part.scores for part in parts if part.scores is not None]
        parents = [part.parent for part in parts if part.parent is not None]
        tier = replace(
            parts[0],
            starts=np.concatenate([part.starts for part in parts]),
            ends=np.concatenate([part.ends for part in parts]),
            labels=tuple(label for part in parts for label in part.labels),
            start=start,
            end=end,
            confidences=None,
            scores=np.concatenate(scores) if len(scores) == len(parts) else None,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            parent=cls.joined(parents, start=start, end=end) if parents else None,
            fit=min((part.fit for part in parts if part.fit is not None), default=None),
            flags=tuple(flag for part in parts for flag in part.flags),
        )
        rated = [part for part in parts if part.confidences is not None]
        if not rated:
            return tier
        confidences = np.ones(len(tier.boundaries))
        for part in rated:
            confidences[np.searchsorted(tier.boundaries, part.boundaries)] = part.confidences
        return replace(tier, confidences=confidences)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Interval]:
        return map(Interval, self.starts.tolist(), self.ends.tolist(), self.labels)

    @cached_property
    def boundaries(self) -> FloatArray:
        """The intervals' edges in ascending order, without the tier's two ends."""
        edges = np.union1d(self.starts, self.ends)
        return edges[(edges > self.start) & (edges < self.end)]

    @property
    def digest(self) -> str:
        """A hash of its name, times and labels."""
        return digest_of(self.name, self.starts.tobytes(), self.ends.tobytes(), self.labels)

    @property
    def related(self) -> dict[str, "Tier"]:
        """This tier and those over it by name, the largest units first."""
        above = {} if self.parent is None else self.parent.related
        return above | {self.name: self}

    @property
    def silent(self) -> BoolArray:
        """Which intervals are silence."""
        return np.array([label in self.silence for label in self.labels], dtype=bool)

    def excerpt(self, start: float, end: float) -> "Tier":
        """Return what lies from `start` to `end` seconds, on a time line that starts at zero."""
        kept = slice(self.ends.searchsorted(start, "right"), self.starts.searchsorted(end))
        inner = slice(
            self.boundaries.searchsorted(start, "right"), self.boundaries.searchsorted(end)
        )
        return replace(
            self,
            starts=np.maximum(self.starts[kept], start) - start,
            ends=np.minimum(self.ends[kept], end) - start,
            labels=self.labels[kept],
            start=0.0,
            end=end - start,
            confidences=None if self.confidences is None else self.confidences[inner],
            scores=None if self.scores is None else self.scores[kept],
            parent=None if self.parent is None else self.parent.excerpt(start, end),
            flags=_shifted([f for f in self.flags if f.end >= start and f.start <= end], -start),
        )

    def placed(self, start: float, end: float) -> "Tier":
        """Undo `excerpt`: return it moved to begin at `start`, with its last edge on `end`."""

        def moved(times: FloatArray) -> FloatArray:
            return np.where(times >= self.end, end, times - self.start + start)

        return replace(
            self,
            starts=moved(self.starts),
            ends=moved(self.ends),
            start=start,
            end=end,
            parent=None if self.parent is None else self.parent.placed(start, end),
            flags=_shifted(self.flags, start - self.start),
        )


def _shifted(flags: Iterable[Flag], seconds: float) -> tuple[Flag, ...]:
    return tuple(f._replace(start=f.start + seconds, end=f.end + seconds) for f in flags)
