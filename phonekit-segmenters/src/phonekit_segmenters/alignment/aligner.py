"""The forced aligner, which learns from timed labels, from transcripts alone, or from both."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Gt, Interval

from phonekit import parallel
from phonekit.chains.chain import Chain
from phonekit.data.arrays import FloatArray, IntArray
from phonekit.data.audio import Recording
from phonekit.data.tier import Tier
from phonekit.data.utterance import Transcript, Utterance
from phonekit.errors import PhonekitError
from phonekit.kinds.classifier import StateScorer, TokenClassifier
from phonekit.kinds.component import nested
from phonekit.kinds.items import Spans
from phonekit.kinds.segmenter import Aligner, CurveSegmenter
from phonekit_segmenters.alignment.alphabets import Alphabet, alphabet_of
from phonekit_segmenters.alignment.evidence import Evidence, gather
from phonekit_segmenters.alignment.expectations import PARTS, expected_seconds, level_scores
from phonekit_segmenters.alignment.misfit import misfits
from phonekit_segmenters.alignment.phonetics import PAUSE, Notation, Sound, coded
from phonekit_segmenters.alignment.placing import Pauses, Placer, check_room
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.alignment.training_set import chosen, inventory, labels_of

_FIRST_LEVEL_WEIGHT = 0.15
_LEVEL_WEIGHT = 0.03
_WEIGHTED_HOP = 0.005
_HALF_TRUST_TOKENS = 20  # with so many, the classifier counts as much as the tied models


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
    ] = nested({"hmm": {"skip": False, "mixtures": 4, "iterations": 2}})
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
    ] = 5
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

        self._fit_features(timed or untimed)
        recordings = [each.audio for each in (*timed, *untimed)]
        gathering = partial(gather, features=self.features, boundaries=self.boundaries)
        seconds = [audio.duration for audio in recordings]
        heard = parallel.map(gathering, recordings, seconds=seconds, title="Features")
        known = [(evidence, each.tier) for evidence, each in zip(heard, timed, strict=False)]
        placer = Placer(_expected_scores, expected_seconds, self.boundary_weight, self.pauses)
        guessed: list[tuple[Evidence, Tier]] = []
        for index in range(self.passes if untimed else 0):
            if known or index:
                self._fit_tied(known + guessed, notation)
                placer = replace(placer, scores=self._tied_scores, seconds=self.tied.seconds)
            jobs = list(zip(heard[len(timed) :], map(labels_of, untimed), strict=True))
            tiers = parallel.in_threads(partial(_attempt, placer, notation), jobs)
            guessed = [(job[0], tier) for job, tier in zip(jobs, tiers, strict=True) if tier]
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
        placer = Placer(self._scores, self.tied.seconds, self.boundary_weight, self.pauses)
        tier = placer(evidence, transcript, notation)
        sounds = notation.sounds(tier.labels)
        notes = misfits(evidence, tier, sounds, self.tied, whole=not transcript.stretches)
        if unheard := sorted({s.label for s in sounds if s.manner != PAUSE} - self._labels):
            notes.append(f"Never trained, and aligned as similar phones: {' '.join(unheard)}")
        return replace(tier, silence=silence, notes=tuple(notes))

    def summary(self) -> dict[str, Any]:
        return {"alphabet": self.alphabet_, "phones": len(self._labels)}

    @property
    def _labels(self) -> set[str]:
        return {sound.label for sound in self.tied.sounds}

    def _alphabet_for(self, labels: set[str]) -> Alphabet:
        """That of the training labels, unless so many of these are new that it is another."""
        if self.alphabet != "auto":
            return self.alphabet
        return (
            alphabet_of(labels) if 4 * len(labels - self._labels) > len(labels) else self.alphabet_
        )

    def _fit_features(self, utterances: Sequence[Utterance]) -> None:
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
                "There are no phones to learn from: the recordings are silent, or their labels "
                "are only pauses or too many for their length. Check them with 'phonekit check'."
            )
        tokens = [evidence.frames.tokens(tier.starts, tier.ends) for evidence, tier in examples]
        X, lengths = map(np.concatenate, zip(*tokens, strict=True))
        hop = examples[0][0].frames.grid.hop
        self.tied.fit(sounds, X, codes, lengths, hop)
        return X, codes, lengths

    def _tied_scores(self, evidence: Evidence, rows: slice, sounds: Sequence[Sound]) -> FloatArray:
        learned = self.tied.scores(evidence.frames.values[rows], sounds)
        return self._weighted(learned, evidence, rows, sounds)

    def _scores(self, evidence: Evidence, rows: slice, sounds: Sequence[Sound]) -> FloatArray:
        X = evidence.frames.values[rows]
        learned, known = self.tied.scores(X, sounds), [self.tied.knows(s) for s in sounds]
        if isinstance(self.classifier, StateScorer) and any(known):
            codes = [self.tied.code(sound) for sound in sounds if self.tied.knows(sound)]
            with self.classifier.blamed():
                own = self.classifier.state_scores(X)[:, codes]
            own = own[:, :, ((np.arange(PARTS) + 0.5) * own.shape[2] / PARTS).astype(np.intp)]
            # A classifier's scores may have any offset, so only their differences are mixed.
            change = own - learned[:, known]
            change -= (own.max(axis=(1, 2)) - learned[:, known].max(axis=(1, 2)))[:, None, None]
            trust = 1 - _HALF_TRUST_TOKENS / (self.tied.tokens_[codes] + _HALF_TRUST_TOKENS)
            learned[:, known] += trust[:, None] * change
        return self._weighted(learned, evidence, rows, sounds)

    def _weighted(
        self, learned: FloatArray, evidence: Evidence, rows: slice, sounds: Sequence[Sound]
    ) -> FloatArray:
        expected = level_scores(evidence.levels[rows], sounds)
        share = evidence.frames.grid.hop / _WEIGHTED_HOP
        return share * (self.acoustic_weight * learned + _LEVEL_WEIGHT * expected)


def _expected_scores(evidence: Evidence, rows: slice, sounds: Sequence[Sound]) -> FloatArray:
    share = evidence.frames.grid.hop / _WEIGHTED_HOP
    return share * _FIRST_LEVEL_WEIGHT * level_scores(evidence.levels[rows], sounds)


def _attempt(placer: Placer, notation: Notation, job: tuple[Evidence, Transcript]) -> Tier | None:
    """Nothing is learned from a transcript that will be refused when its turn comes."""
    try:
        check_room(*job)
    except PhonekitError:
        return None
    return placer(*job, notation)
