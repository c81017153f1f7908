"""The corpus step that gives an aligner what `phonekit align --within` gives it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated

from phonekit import CorpusStep, Stretch, Tier, Transcript, Utterance
from phonekit_app.corpus.transcripts import transcript_within
from phonekit_app.formats.tier_names import holds, select_tier


class WordTranscripts(CorpusStep):
    """Take each utterance's transcript from a tier of IPA words, whose edges are then kept.

    An utterance of silence alone has nothing to align, and is left out.
    """

    tier: Annotated[
        str | None,
        "That tier's name, or its number from 1. By default the words; where there are none, "
        "each run of the reference's phones between two pauses stands for a word.",
    ] = None

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        return [self._transcribed(each) for each in utterances if not each.tier.silent.all()]

    def _transcribed(self, utterance: Utterance) -> Utterance:
        if self.tier is None and not any(holds(tier, "words") for tier in utterance.tiers):
            return replace(utterance, transcript=_between_pauses(utterance.tier))
        words = select_tier(utterance.tiers, self.tier or "words", file=utterance.id)
        duration, silence = utterance.audio.duration, utterance.tier.silence
        transcript = transcript_within(words, duration, silence, file=utterance.id)
        return replace(utterance, transcript=transcript)


def _between_pauses(phones: Tier) -> Transcript:
    groups = groupby(phones, key=lambda interval: interval.label in phones.silence)
    runs = [list(run) for silent, run in groups if not silent]
    stretches = (Stretch(run[0].start, run[-1].end, tuple(x.label for x in run)) for run in runs)
    labels = tuple(interval.label for run in runs for interval in run)
    return Transcript(labels, tuple(stretches), phones.silence)
