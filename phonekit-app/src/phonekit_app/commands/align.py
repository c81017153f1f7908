"""`phonekit align`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from phonekit import (
    Model,
    PhonekitError,
    Problem,
    Recording,
    Segmenter,
    Tier,
    Transcript,
    Utterance,
    load_model,
    parallel,
)
from phonekit.host import check_writable, registry
from phonekit_app.commands import options
from phonekit_app.commands.batch import Batch
from phonekit_app.commands.label_task import existing_tier, label_task
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.found import Found, rough_seconds
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.corpus.transcripts import transcript_beside, transcript_within
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.output_folder import Labelling
from phonekit_segmenters.phonetics import PAUSES
from phonekit_segmenters.pronunciation.spelling import may_be_spelling


@command
def align(
    paths: options.Recordings,
    *,
    out: options.OutFolder,
    model: Annotated[
        str | None,
        Usage("MODEL_OR_RECIPE"),
        "A trained aligner, or a recipe to train on these recordings. By default a flat start.",
    ] = None,
    within: Annotated[
        str | None,
        Usage("TIER", ("--within", "--tier")),
        "Take the phones from this tier's IPA words, and keep their edges.",
    ] = None,
    save_model: Annotated[Path | None, Usage("FILE"), "Keep the aligner, for --model."] = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[list[Path]]:
    """Time the phones in the .lab or .txt beside each recording, and write TextGrids.

    >>> len(phonekit_app.align("transcribed", out="aligned").value)
    3
    """
    loaded = load_model(model or registry().default("align model"), overrides)
    aligning = Aligning(loaded, within)
    batch = Batch(paths, out, channel, jobs, scheduler, progress)
    if save_model is not None:
        if save_model.exists():
            raise PhonekitError(f"{save_model} exists. Move it, or give another --save-model.")
        check_writable(save_model.parent)
    with batch.running(loaded.system):
        if aligning.untrained:
            utterances, problems = aligning.read(batch.recordings, channel)
            if not utterances:
                return Outcome([], failed=problems)
            aligning = aligning.fitted(utterances)
        if save_model is not None:
            aligning.model.save(save_model, replace=False)
        # A flat start is known by its recipe, so mending one transcript keeps the other outputs.
        return batch.run(
            label_task(aligning, f"align {loaded.digest} {within}", batch), batch.recordings
        )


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

    def __call__(self, found: Found, audio: Recording, tiers: list[Tier]) -> list[Labelling]:
        transcript = self._transcript(found, audio, tiers)
        tier: Tier = self.model.system(audio.at(self.model.rate), transcript)
        if may_be_spelling(transcript):
            doubt = "Its words were read as IPA. Check that they are not ordinary spelling."
            tier = replace(tier, notes=(doubt, *tier.notes))
        return [Labelling(tier)]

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
        silence = PAUSES
        if self.within is None:
            return transcript_beside(found, audio, silence)
        words = existing_tier(found, tiers, self.within)
        return transcript_within(words, audio.duration, silence, file=found.label_file)
