"""What `phonekit classify` does with one recording."""

from dataclasses import dataclass, replace

import numpy as np

from phonekit import BoolArray, Model, PhonekitError, Recording, Tier
from phonekit.host import scored_pipeline
from phonekit_app.commands.batch.segmenting import existing_tier
from phonekit_app.corpus.discovery import Found
from phonekit_app.corpus.reference import covering, unlabelled_spans
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.formats.tier_names import holds

LONGEST_PHONE = 0.5
_SILENCE = CorpusSettings().silent_labels


@dataclass(frozen=True)
class Classifying:
    model: Model
    tier: str | None

    def __post_init__(self) -> None:
        pipeline = scored_pipeline(self.model.system)
        if pipeline is None:
            raise PhonekitError("This model finds boundaries. Use it with 'phonekit segment'.")
        if not pipeline.items.tokens:
            raise PhonekitError(
                "This model classifies single frames, not intervals. Train one on segments."
            )
        self.model.check_trained()

    def __call__(self, found: Found, audio: Recording, tiers: list[Tier]) -> Tier:
        tier, pipeline = existing_tier(found, tiers, self.tier), scored_pipeline(self.model.system)
        frames = pipeline.features(audio.at(self.model.rate))
        best = pipeline.log_scores(frames, tier.starts, tier.ends).argmax(axis=1)
        skipped = _unsegmented(tier, tiers, audio.duration)
        labels = tuple(map(str, np.where(skipped, "", pipeline.classes[best])))
        notes = [
            f"Tier {tier.name!r} has no boundaries from {start:.3f} to {end:.3f} s: it stays empty."
            for start, end in zip(tier.starts[skipped], tier.ends[skipped], strict=True)
        ]
        if self.tier is None and holds(tier, "words"):
            notes.append(f"It has no tier of phones, so {tier.name!r} was labelled. See --tier.")
        return replace(tier, name="predicted", labels=labels, scores=None, notes=tuple(notes))


def _unsegmented(tier: Tier, tiers: list[Tier], duration: float) -> BoolArray:
    """The empty intervals under labelled words that are too long for a phone yet to be named."""
    spoken = np.zeros(len(tier), dtype=bool)
    for start, end in unlabelled_spans(covering(tier, duration, _SILENCE), tier, tiers):
        spoken |= np.minimum(tier.ends, end) - np.maximum(tier.starts, start) > LONGEST_PHONE
    return spoken
