"""Strings of words joined from isolated ones, so that every boundary is known exactly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import CorpusStep, FloatArray, Recording, Tier, Utterance, digest_of, random_for


class Concatenated(Recording):
    """Recordings end to end, at the highest of their rates."""

    def __init__(self, parts: Sequence[Recording]) -> None:
        self.rate = max(part.rate for part in parts)
        self.parts = [part.at(self.rate) for part in parts]
        self.offsets = [0, *accumulate(part.length for part in self.parts)]

    @property
    def length(self) -> int:
        return self.offsets[-1]

    @property
    def digest(self) -> str:
        return digest_of(*(part.digest for part in self.parts))

    def read(self, start: int, stop: int) -> FloatArray:
        chunks = [
            part.chunk(start - offset, stop - offset).samples
            for part, offset in zip(self.parts, self.offsets, strict=False)
            if offset <= stop and start <= offset + part.length
        ]
        return np.concatenate(chunks)


def is_isolated(utterance: Utterance) -> bool:
    """Return whether an utterance is labelled as one word, as by its file's name."""
    return utterance.reference is not None and len(utterance.reference) == 1


def joined(words: Sequence[Utterance], *, id: str) -> Utterance:
    """Return one utterance made of several, with their audio and references end to end."""
    audio = Concatenated([word.audio for word in words])
    edges = [offset / audio.rate for offset in audio.offsets]
    parts = [word.tier.placed(*edges[index : index + 2]) for index, word in enumerate(words)]
    tier = Tier.joined(parts, start=0.0, end=edges[-1])
    return replace(words[0], id=id, audio=audio, reference=tier, tiers=(tier,), transcript=None)


class JoinWords(CorpusStep):
    """Joins each speaker's isolated words in random order. Other utterances stay as they are."""

    words: Annotated[
        int, Interval(ge=2, le=1000), "How many make a string. A speaker's last may have fewer."
    ] = 4
    rounds: Annotated[
        int, Interval(ge=1, le=100), "How many strings each recording is used in."
    ] = 1
    seed: Annotated[int, "With the words' ids, it decides their order."] = 0

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        result: list[Utterance] = []
        by_speaker: defaultdict[str | None, list[Utterance]] = defaultdict(list)
        for each in utterances:
            (by_speaker[each.speaker] if is_isolated(each) else result).append(each)
        for speaker in sorted(by_speaker, key=str):
            result += self._strings(by_speaker[speaker])
        return result

    def _strings(self, words: list[Utterance]) -> Iterator[Utterance]:
        for round_ in range(self.rounds):
            order = sorted(words, key=lambda word: random_for(self.seed, round_, word.id).random())
            for first in range(0, len(order), self.words):
                # A word opens at most one string a round, so the id is unique across folds too.
                id = f"{order[first].id}+string{round_ + 1}"
                yield joined(order[first : first + self.words], id=id)
