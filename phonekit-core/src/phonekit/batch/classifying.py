"""What `phonekit classify` does with one recording."""

from dataclasses import dataclass, replace

from phonekit.batch.segmenting import existing_tier
from phonekit.corpus.discovery import Found
from phonekit.data.audio import Recording
from phonekit.data.tier import Tier
from phonekit.errors import PhonekitError
from phonekit.models.model import Model
from phonekit.recipe.system import scored_pipeline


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
        labels = tuple(map(str, pipeline.classes[best]))
        return replace(tier, name="predicted", labels=labels, scores=None, notes=())
