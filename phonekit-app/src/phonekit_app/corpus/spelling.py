"""The corpus step that gives an aligner what `phonekit align` gives it: words as they are spelt."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from phonekit import CorpusStep, PhonekitError, Turn, Utterance
from phonekit_app.corpus.reference import words_of
from phonekit_app.corpus.transcript import transcript_of
from phonekit_app.formats.labels import open_text
from phonekit_segmenters.pronunciation import pronounce


class Spelling(CorpusStep):
    """Make each utterance's transcript from its text, so that an aligner works from spelling.

    An utterance with nothing to say is left out.
    """

    source: Annotated[
        Literal["text", "words"],
        "The corpus's transcripts, or the reference's words without their times. Where an "
        "utterance lacks the one, the other is taken.",
    ] = "text"
    language: Annotated[
        str | None, "The text's language, as `en` or `ita`. By default guessed."
    ] = None
    dictionary: Annotated[Path | None, "A pronouncing dictionary, which wins over ours."] = None
    rules: Annotated[Path | None, "A table from letters to phones, which wins over ours."] = None

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        turns = [self._turns(each) for each in utterances]
        dictionary, rules = (
            open_text(path).text if path else None for path in (self.dictionary, self.rules)
        )
        texts = [turn.text for own in turns for turn in own]
        spoken = iter(
            pronounce(texts, language=self.language, dictionary=dictionary, rules=rules).transcripts
        )
        transcribed = []
        for each, own in zip(utterances, turns, strict=True):
            transcript = transcript_of(own, list(islice(spoken, len(own))), each.audio.duration)
            if transcript.labels or transcript.words:
                transcribed.append(replace(each, transcript=transcript))
        return transcribed

    def _turns(self, utterance: Utterance) -> Sequence[Turn]:
        words = utterance.reference and words_of(utterance.reference)
        one_speaker = len({turn.speaker for turn in utterance.turns}) == 1
        if one_speaker and (self.source == "text" or not words):
            return utterance.turns
        if not words:
            raise PhonekitError(
                f"{utterance.id} has no text. Give it a .txt file or a tier of words."
            )
        return [Turn(" ".join(label for label in words.labels if label not in words.silence))]
