"""The forced aligner, which learns from timed labels, from transcripts alone, or from both."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Gt, Interval

from phonekit import (
    Aligner,
    Chain,
    CurveSegmenter,
    FloatArray,
    IntArray,
    PhonekitError,
    Recording,
    Spans,
    StateScorer,
    Tier,
    TokenClassifier,
    Transcript,
    Utterance,
    nested,
    parallel,
)
from phonekit_segmenters.alignment.acoustics import Trained, Untrained
from phonekit_segmenters.alignment.evidence import Evidence, gather
from phonekit_segmenters.alignment.misfit import misfits
from phonekit_segmenters.alignment.placing import Pauses, Placer, check_room
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.alignment.training_set import alignable, chosen, inventory
from phonekit_segmenters.phonetics.alphabets import Alphabet, alphabet_of
from phonekit_segmenters.phonetics.traits import PAUSE, Notation, coded


class HmmAligner(Aligner):
    """Times known phones by HMMs, their durations and a curve of evidence for boundaries."""

    features: Annotated[Chain, "What the HMMs hear."] = nested(
        [
            {"noise": {"snr_db": 60}},  # or digital silence would be far from all else
            {"mfcc": {"window_ms": 15, "hop_ms": 5}},
            "cms",
            "deltas",
        ]
    )
    classifier: Annotated[
        TokenClassifier | None,
        "The HMMs, or any classifier with state scores. Rare phones back off to the tied models.",
    ] = nested({"hmm": {"skip": False, "mixtures": 1, "iterations": 2}})
    tied: Annotated[TiedModels, "The models that phones share by their traits."] = nested({})
    boundaries: Annotated[CurveSegmenter | None, "Its curve draws boundaries to its peaks."] = (
        nested("model")
    )
    acoustic_weight: Annotated[
        float, Interval(gt=0, le=1), "The weight of 5 ms of log likelihood against the durations."
    ] = 0.07
    boundary_weight: Annotated[float, Interval(ge=0, le=10), "The weight of the curve's log."] = 1.5
    pauses: Annotated[Pauses, "Where it may add pauses that the transcript lacks."] = "anywhere"
    alphabet: Annotated[
        Literal["auto"] | Alphabet, "What the symbols are; `timit` is ARPAbet with closures."
    ] = "auto"
    passes: Annotated[
        int, Interval(ge=1, le=100), "How often untimed transcripts are aligned and learned from."
    ] = 4
    untimed_minutes: Annotated[
        float, Gt(0), "It takes recordings without times until it has this much."
    ] = 30.0

    def __post_init__(self) -> None:
        if self.classifier is not None and not isinstance(self.classifier, StateScorer):
            raise PhonekitError("An aligner needs a classifier with state scores, such as 'hmm'.")

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        timed = [each for each in utterances if each.reference is not None]
        untimed = [each for each in utterances if each.reference is None]
        untimed = chosen(untimed, seconds=60 * self.untimed_minutes)
        labels, silence = inventory([*timed, *untimed])
        self.silence_ = sorted(silence)
        self.alphabet_ = alphabet_of(labels - silence) if self.alphabet == "auto" else self.alphabet
        notation = Notation(self.alphabet_, frozenset(silence))

        self._fit_parts(timed or untimed)
        known = list(zip(self._gather(timed, None), (each.tier for each in timed), strict=True))
        jobs = alignable(untimed, self._gather(untimed, self.boundaries), needed=not timed)
        acoustics: Untrained | Trained = Untrained()
        guessed: list[tuple[Evidence, Tier]] = []
        for index in range(self.passes if jobs else 0):
            if known or index:
                self._fit_tied(known + guessed, notation)
                acoustics = Trained(self.tied, self.acoustic_weight)
            placer = Placer(acoustics, self.boundary_weight, self.pauses)
            guessed = parallel.in_threads(partial(_guess, placer, notation), jobs)
        X, y, lengths = self._fit_tied(known + guessed, notation)
        if self.classifier is not None:
            with self.classifier.blamed():
                self.classifier.fit(X, y, lengths)
        return self

    def align(self, audio: Recording, transcript: Transcript) -> Tier:
        evidence = gather(audio, self.features, self.boundaries)
        check_room(evidence, transcript)
        labels, silence = set(transcript.labels), transcript.silence | {"", *self.silence_}
        notation = Notation(self._alphabet_for(labels - silence), silence)
        acoustics = Trained(self.tied, self.acoustic_weight, self.classifier)
        tier = Placer(acoustics, self.boundary_weight, self.pauses)(evidence, transcript, notation)
        sounds = notation.sounds(tier.labels)
        notes = misfits(evidence, tier, sounds, self.tied, whole=not transcript.stretches)
        if unheard := sorted({s.label for s in sounds if s.manner != PAUSE} - self._labels):
            notes.append(f"Never trained, and aligned as similar phones: {' '.join(unheard)}")
        return replace(tier, silence=silence, notes=tuple(notes))

    def summary(self) -> dict[str, Any]:
        return {"alphabet": self.alphabet_, "phones": len(self._labels)}

    @property
    def _labels(self) -> set[str]:
        return {sound.label for sound in self.tied.codes}

    def _alphabet_for(self, labels: set[str]) -> Alphabet:
        """That of the training labels, unless so many of these are new that it is another."""
        if self.alphabet != "auto":
            return self.alphabet
        foreign = 4 * len(labels - self._labels) > len(labels)
        return alphabet_of(labels) if foreign else self.alphabet_

    def _gather(
        self, utterances: Sequence[Utterance], boundaries: CurveSegmenter | None
    ) -> list[Evidence]:
        if not utterances:
            return []
        return parallel.map(
            partial(gather, features=self.features, boundaries=boundaries),
            [each.audio for each in utterances],
            seconds=[each.audio.duration for each in utterances],
            title="Features",
        )

    def _fit_parts(self, utterances: Sequence[Utterance]) -> None:
        if self.boundaries is not None:
            with self.boundaries.blamed():
                self.boundaries.fit(utterances)
        tiers = [each.reference for each in utterances if each.reference is not None]
        spans = [Spans(tier.starts, tier.ends, np.array(tier.labels)) for tier in tiers]
        self.features.fit([each.audio for each in utterances], spans or None)

    def _fit_tied(
        self, examples: Sequence[tuple[Evidence, Tier]], notation: Notation
    ) -> tuple[FloatArray, IntArray, IntArray]:
        """Return the tokens too: their rows, their codes and their lengths."""
        sounds, codes = coded([s for _, tier in examples for s in notation.sounds(tier.labels)])
        if all(sound.manner == PAUSE for sound in sounds):
            raise PhonekitError(
                "There are no phones to learn from: all labels are pauses or empty. Check the tier."
            )
        tokens = [evidence.frames.tokens(tier.starts, tier.ends) for evidence, tier in examples]
        X, lengths = map(np.concatenate, zip(*tokens, strict=True))
        hop = examples[0][0].frames.grid.hop
        self.tied.fit(sounds, X, codes, lengths, hop)
        return X, codes, lengths


def _guess(
    placer: Placer, notation: Notation, job: tuple[Evidence, Transcript]
) -> tuple[Evidence, Tier]:
    return job[0], placer(*job, notation)
