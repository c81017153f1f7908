"""What `phonekit segment` does with one recording."""

from dataclasses import dataclass

import numpy as np

from phonekit import Model, PhonekitError, Recording, Segmenter, Tier
from phonekit_app.corpus.discovery import Found
from phonekit_app.formats.labels import select_tier

EDGE_SECONDS = 0.02
"""A boundary this near to an enclosing interval's edge is that edge, found again."""


@dataclass(frozen=True)
class Segmenting:
    model: Model
    within: str | None

    def __post_init__(self) -> None:
        if not isinstance(self.model.system, Segmenter):
            raise PhonekitError("This model classifies intervals. Use it with 'phonekit classify'.")
        if self.model.system.needs_transcript:
            raise PhonekitError("This model needs transcripts. Use it with 'phonekit align'.")
        self.model.check_trained()

    def __call__(self, found: Found, audio: Recording, tiers: list[Tier]) -> Tier:
        outer = None if self.within is None else existing_tier(found, tiers, self.within)
        tier: Tier = self.model.system(audio.at(self.model.rate))
        return tier if outer is None else inside(tier, outer)


def existing_tier(found: Found, tiers: list[Tier], wanted: str | None) -> Tier:
    if not tiers:
        raise PhonekitError("It has no timed labels. Put a TextGrid of the same name beside it.")
    tier = select_tier(tiers, wanted, file=found.label_file)
    if tier.points:
        raise PhonekitError(
            f"{found.label_file}: tier {tier.name!r} holds points. Name a tier of intervals."
        )
    return tier


def inside(tier: Tier, outer: Tier) -> Tier:
    """The edges of `outer`, and those boundaries of `tier` that lie within its labelled intervals.

    The segmenter hears the whole recording, so that the intervals' edges have their context.
    """
    times, labelled = tier.boundaries, np.array([bool(label.strip()) for label in outer.labels])
    starts, ends = outer.starts[labelled], outer.ends[labelled]

    def enclosed(points: np.ndarray, margin: float) -> np.ndarray:
        opened = np.searchsorted(starts + margin, points)
        return np.asarray(points < np.concatenate([[-np.inf], ends - margin])[opened])

    kept = enclosed(times, EDGE_SECONDS)
    edges = np.union1d(np.union1d(outer.starts, outer.ends), times[kept])
    edges = edges[(edges > 0) & (edges < tier.end - 1e-3)]
    middles = (np.concatenate([[0.0], edges]) + np.concatenate([edges, [tier.end]])) / 2
    sources = np.searchsorted(tier.starts, middles) - 1
    labels = np.where(enclosed(middles, 0.0), np.array([*tier.labels, ""])[sources], "")
    confidences = None
    if tier.confidences is not None:
        confidences = np.ones(len(edges))
        confidences[np.isin(edges, times[kept])] = tier.confidences[kept & np.isin(times, edges)]
    return Tier.from_boundaries(
        edges, tier.end, labels=labels, confidences=confidences, name=tier.name
    )
