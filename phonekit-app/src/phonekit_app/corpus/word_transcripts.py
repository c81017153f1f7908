"""The corpus step that gives an aligner what `phonekit align --within` gives it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Annotated

from phonekit import CorpusStep, Stretch, Tier, Transcript, Turn, Utterance, normalised
from phonekit_app.corpus.transcript import transcript_of
from phonekit_app.formats.tier_names import holds, select_tier
from phonekit_segmenters.pronunciation import pronounce


class WordTranscripts(CorpusStep):
    """Take each utterance's transcript from a tier of words, whose edges are then kept.

    An utterance of silence alone has nothing to align, and is left out.
    """

    tier: Annotated[
        str | None,
        "That tier's name, or its number from 1. By default the words; where there are none, "
        "each run of the reference's phones between two pauses stands for a word.",
    ] = None

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        kept = [each for each in utterances if not each.tier.silent.all()]
        turns = [self._words(each) for each in kept]
        spoken = iter(_pronounced([turn.text for own in turns for turn in own]))
        transcripts = (
            transcript_of(own, list(islice(spoken, len(own))), each.audio.duration)
            if own
            else _between_pauses(each.tier)
            for each, own in zip(kept, turns, strict=True)
        )
        return [replace(e, transcript=t) for e, t in zip(kept, transcripts, strict=True)]

    def _words(self, utterance: Utterance) -> list[Turn]:
        if self.tier is None and not any(holds(tier, "words") for tier in utterance.tiers):
            return []
        words = select_tier(utterance.tiers, self.tier or "words", file=utterance.id)
        silence = utterance.tier.silence
        return [Turn(x, start, end) for start, end, x in words if normalised(x) not in silence]


def _pronounced(words: list[str]) -> Sequence[Transcript]:
    """Return each word's transcript. That of a word in IPA is phones alone, which fill its time."""
    read = pronounce(words)
    if 2 * sum(reading in ("english", "spelling") for reading in read.readings) > len(words):
        return read.transcripts
    return [replace(each, words=()) for each in pronounce(words, language="ipa").transcripts]


def _between_pauses(phones: Tier) -> Transcript:
    groups = groupby(phones, key=lambda interval: interval.label in phones.silence)
    runs = [list(run) for silent, run in groups if not silent]
    stretches = (Stretch(run[0].start, run[-1].end, tuple(x.label for x in run)) for run in runs)
    return Transcript.from_stretches(stretches, phones.silence)
