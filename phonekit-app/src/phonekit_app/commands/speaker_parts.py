"""From the text that recordings come with to each speaker's transcript."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from phonekit import (
    Model,
    Problem,
    Tier,
    Transcript,
    Turn,
    Utterance,
    build,
    digest_of,
)
from phonekit_app.corpus.found import Found, read_each
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.corpus.transcript import read_turns, transcript_of
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.labels import open_text
from phonekit_app.formats.output_folder import Labelling
from phonekit_app.formats.tier_names import holds
from phonekit_segmenters.pronunciation import UNKNOWN_SPEECH, Pronounced, Pronouncer, pronounce


@dataclass(frozen=True)
class Spelling:
    """How text is to be read: the options of `phonekit align` that have these names."""

    language: str | None = None
    dictionary: Path | None = None
    rules: Path | None = None
    pronouncers: Sequence[str] = ()

    def pronounce(self, texts: Sequence[str]) -> Pronounced:
        """Return the words and phones of some texts, which are judged as one batch."""
        dictionary, rules = (
            None if file is None else open_text(file).text for file in (self.dictionary, self.rules)
        )
        plugins = [build(Pronouncer, name) for name in self.pronouncers]
        return pronounce(
            texts, language=self.language, dictionary=dictionary, rules=rules, pronouncers=plugins
        )


@dataclass(frozen=True)
class Part:
    """What one speaker says in a recording.

    Args:
        audio: The recording, or the speaker's own channel.
        transcript: Their words or phones.
        speaker: Their name, if the recording has several speakers.
        reference: The tier in which the user corrected it, with its words as `parent`.
        phones_only: Whether the user has the words in a tier already.
    """

    audio: AudioFile
    transcript: Transcript
    speaker: str | None = None
    reference: Tier | None = None
    phones_only: bool = False

    @property
    def digest(self) -> str:
        """A hash of all but the sound."""
        text = self.transcript
        return digest_of(
            repr((text.labels, text.words, text.stretches)), self.speaker, self.audio.channel
        )

    def in_words(self, turns: Sequence[Turn], said: Sequence[Transcript]) -> Self:
        """Return it with the transcript in which each turn is a word, which its phones fill.

        The words stay in it only if the audio has pronunciations to choose among.
        """
        if not any(len(word.pronunciations) > 1 for each in said for word in each.words):
            unknown = (UNKNOWN_SPEECH,)
            said = [
                replace(t, labels=t.labels or unknown, words=()) if t.words else t for t in said
            ]
        transcript = transcript_of(turns, said, self.audio.duration)
        return replace(self, transcript=transcript, phones_only=True)

    def aligned(self, model: Model) -> Labelling:
        """Return its phones, under its words if those are wanted."""
        tier = model.system(self.audio.at(model.rate), self.transcript)
        if self.phones_only:
            tier = replace(tier, parent=None)
        return Labelling(tier, self.speaker, self.audio.channel)


@dataclass(frozen=True)
class Transcribed(Found):
    """A recording with the part of each of its speakers."""

    parts: tuple[Part, ...] = ()

    def utterances(self, rate: int | None) -> list[Utterance]:
        """Return each part as an aligner learns from it, at `rate` Hz."""
        return [
            Utterance(
                self.id if part.speaker is None else f"{self.id} - {part.speaker}",
                part.speaker or self.speaker,
                part.audio.at(rate),
                reference=part.reference,
                transcript=part.transcript,
            )
            for part in self.parts
        ]


class _Speech(NamedTuple):
    """One speaker's turns. `in_word_tier` if they are the intervals of a tier of words."""

    audio: AudioFile
    speaker: str | None
    turns: list[Turn]
    in_word_tier: bool


def transcribed(
    recordings: Sequence[Found],
    spelling: Spelling,
    within: Sequence[str],
    channel: int | None,
    failed: list[Problem],
) -> tuple[list[Transcribed], Pronounced]:
    """Return the recordings with their transcripts, and how the text was read.

    Those that have no transcript join `failed`.
    """
    read = read_each(partial(_speeches, within, channel), recordings, failed)
    texts = [turn.text for _, speeches in read for each in speeches for turn in each.turns]
    pronounced = spelling.pronounce(texts)
    spoken, done = zip(pronounced.transcripts, pronounced.readings, strict=True), []
    for found, speeches in read:
        parts = [_part(each, [next(spoken) for _ in each.turns], bool(within)) for each in speeches]
        if parts := [part for part in parts if part.transcript.labels or part.transcript.words]:
            done.append(Transcribed(**vars(found), parts=tuple(parts)))
        else:
            failed.append(Problem(found.label_file, "The transcript has no words. Write some."))
    return done, pronounced


def _speeches(within: Sequence[str], channel: int | None, found: Found) -> list[_Speech]:
    audio = AudioFile(found.audio, channel)
    speakers: dict[str | None, list[Turn]] = defaultdict(list)
    for turn in read_turns(found, audio, within=within):
        speakers[turn.speaker].append(turn)
    timed = any(math.isfinite(turns[0].end) for turns in speakers.values())
    tiers = read_tiers(found, audio) if timed else []
    words = {each[:2] for tier in tiers if holds(tier, "words") for each in tier}
    return [
        _Speech(
            audio if channel or not turns[0].channel else AudioFile(found.audio, turns[0].channel),
            speaker if len(speakers) > 1 else None,
            turns,
            all((turn.start, turn.end) in words for turn in turns),
        )
        for speaker, turns in speakers.items()
    ]


def _part(speech: _Speech, spoken: list[tuple[Transcript, str]], named: bool) -> Part:
    """Return a speaker's part. Turns that are words already keep their edges, and get only phones.

    They are taken for words if two of these hold: their tier is called so, they have one word
    each, and they are IPA in a tier that the user `named`.
    """
    said = [transcript for transcript, _ in spoken]
    single = sum(len(each.words) for each in said) < 1.5 * len(said)
    ipa = named and any(reading == "ipa" for _, reading in spoken)
    part = Part(
        speech.audio, transcript_of(speech.turns, said, speech.audio.duration), speech.speaker
    )
    return (
        part.in_words(speech.turns, said) if sum([speech.in_word_tier, single, ipa]) >= 2 else part
    )
