"""What `phonekit align` does with one recording, and with all of them for a flat start."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from phonekit import (
    Model,
    PhonekitError,
    Problem,
    Recording,
    Segmenter,
    Tier,
    Transcript,
    Utterance,
    parallel,
)
from phonekit_app.commands.batch.segmenting import existing_tier
from phonekit_app.corpus.discovery import Found
from phonekit_app.corpus.reading import rough_seconds
from phonekit_app.corpus.settings import SILENCE
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.corpus.transcripts import transcript_beside, transcript_within
from phonekit_app.formats.audio import AudioFile
from phonekit_segmenters.pronunciation.spelling import may_be_spelling


@dataclass(frozen=True)
class Aligning:
    model: Model
    within: str | None

    def __post_init__(self) -> None:
        if not (isinstance(self.model.system, Segmenter) and self.model.system.needs_transcript):
            raise PhonekitError(
                "This model is no aligner. Use it with 'phonekit segment' or 'phonekit classify', "
                "or train one with 'phonekit train hmm-aligner'."
            )

    @property
    def untrained(self) -> bool:
        return self.model.training is None and self.model.system.learns

    def __call__(self, found: Found, audio: Recording, tiers: list[Tier]) -> Tier:
        transcript = self._transcript(found, audio, tiers)
        tier: Tier = self.model.system(audio.at(self.model.rate), transcript)
        if may_be_spelling(transcript):
            doubt = "Its words were read as IPA. Check that they are not ordinary spelling."
            return replace(tier, notes=(doubt, *tier.notes))
        return tier

    def read(
        self, recordings: Sequence[Found], channel: int | None
    ) -> tuple[list[Utterance], list[Problem]]:
        """The recordings with their transcripts and no times, and why the others have none."""
        seconds = [rough_seconds(found.audio) for found in recordings]
        reading = partial(self._utterance, channel)
        utterances, problems = [], []
        for index, result in sorted(
            parallel.attempt(reading, recordings, seconds=seconds, title="Reading")
        ):
            if isinstance(result, PhonekitError):
                problems.append(Problem(str(recordings[index].audio), str(result)))
            else:
                utterances.append(result)
        return utterances, problems

    def fitted(self, utterances: Sequence[Utterance]) -> "Aligning":
        """With the recipe trained on these."""
        with self.model.system.blamed():
            self.model.system.fit(utterances)
        recipe = {"rate": self.model.rate, "segmenter": self.model.system.spec.as_recipe()}
        training = {"corpus": {"utterances": len(utterances)}}
        return replace(self, model=Model(recipe, self.model.system, training))

    def _utterance(self, channel: int | None, found: Found) -> Utterance:
        audio = AudioFile(found.audio, channel)
        audio.peak()  # decodes it, so that a damaged file fails here and not in the fit
        tiers = [] if self.within is None else read_tiers(found, audio)
        transcript = self._transcript(found, audio, tiers)
        return Utterance(found.id, None, audio.at(self.model.rate), transcript=transcript)

    def _transcript(self, found: Found, audio: Recording, tiers: list[Tier]) -> Transcript:
        silence = frozenset(SILENCE)
        if self.within is None:
            return transcript_beside(found, audio, silence)
        words = existing_tier(found, tiers, self.within)
        return transcript_within(words, audio.duration, silence, file=found.label_file)
