"""The corpus step that gives an aligner what `phonekit align --within` gives it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from phonekit.data.utterance import Utterance
from phonekit.files.selection import select_tier
from phonekit.kinds.corpus_step import CorpusStep
from phonekit.transcripts.reading import transcript_within


class WordTranscripts(CorpusStep):
    """Take each utterance's transcript from a tier of IPA words, whose edges are then kept.

    An utterance of silence alone has nothing to align, and is left out.
    """

    tier: Annotated[str, "The name of that tier, or its number from 1."] = "words"

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        return [self._transcribed(each) for each in utterances if not each.tier.silent.all()]

    def _transcribed(self, utterance: Utterance) -> Utterance:
        words = select_tier(utterance.tiers, self.tier, file=utterance.id)
        duration, silence = utterance.audio.duration, utterance.tier.silence
        transcript = transcript_within(words, duration, silence, file=utterance.id)
        return replace(utterance, transcript=transcript)
