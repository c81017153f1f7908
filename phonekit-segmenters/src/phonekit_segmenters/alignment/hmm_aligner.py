"""The aligner of Gaussian models, which learns from timed labels, transcripts or both."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Gt, Interval

from phonekit import (
    Aligner,
    Chain,
    CurveSegmenter,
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
from phonekit_segmenters.alignment.decoding import NO_SPEECH, decoded
from phonekit_segmenters.alignment.hmm_scores import Features, HmmScores, LevelScores, features_of
from phonekit_segmenters.alignment.mismatches import checked_tiers
from phonekit_segmenters.alignment.phone_tokens import Tokens
from phonekit_segmenters.alignment.refinement import refined
from phonekit_segmenters.alignment.segment import Segment, phones_of, segments_of, unit_in
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.alignment.training_sample import inventory, labels_of, sample_of
from phonekit_segmenters.alignment.transcript_graph import Pauses, Penalties
from phonekit_segmenters.phonetics import PAUSE, Alphabet, Notation, Unit, alphabet_of, coded

# Chosen on TIMIT's dr1 to dr3. A pause between phones is so dear that no stop's closure is one.
_PENALTIES = Penalties(pause=5.0, phone_pause=22.0)
_REACH = 0.15  # seconds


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
        untimed = sample_of(untimed, seconds=60 * self.untimed_minutes, every_label=True)
        labels, silence = inventory([*timed, *untimed])
        self.silence_ = sorted(silence)
        self.alphabet_ = alphabet_of(labels - silence) if self.alphabet == "auto" else self.alphabet
        notation = Notation(self.alphabet_, frozenset(silence))

        self._fit_parts(timed or untimed)
        known = [
            Tokens.cut(features.frames, segments_of(each.tier, notation))
            for each, features in zip(timed, self._measured(timed, None), strict=True)
        ]
        jobs = list(zip(untimed, self._measured(untimed, self.boundaries), strict=True))
        guessed: list[Tokens] = []
        for _ in range(self.passes if jobs else 0):
            if trained := bool(known or guessed):
                self._fit_tied(known + guessed)
            results = parallel.in_threads(partial(self._guess, notation, trained), jobs)
            # Nothing is learned from a transcript that will be refused when its turn comes.
            guessed = [result for result in results if isinstance(result, Tokens)]
            if not known and not guessed:
                raise PhonekitError(f"No recording can be aligned. {min(map(str, results))}")
        tokens = self._fit_tied(known + guessed)
        if self.classifier is not None:
            with self.classifier.blamed():
                self.classifier.fit(tokens.rows, coded(tokens.units)[1], tokens.lengths)
        return self

    def align(self, audio: Recording, transcript: Transcript) -> Tier:
        silence = transcript.silence | {"", *self.silence_}
        labels = phones_of(transcript) - silence
        notation = Notation(self._alphabet_for(labels), silence)
        aliases = self._aliases(labels, notation)
        features = features_of(audio, self.features, self.boundaries)
        scores = HmmScores(
            features,
            self.boundary_weight,
            self.tied,
            self.acoustic_weight,
            self.classifier,
            aliases,
        )
        segments = self._segments(scores, transcript, audio.duration, notation)
        tier = checked_tiers(segments, scores, replace(transcript, silence=silence))
        said = {each.label for each in segments if each.is_phone and each.unit not in aliases}
        if unheard := sorted(said - self._labels):
            note = f"Never trained, and aligned as similar phones: {' '.join(unheard)}"
            return replace(tier, notes=(note,))
        return tier

    def summary(self) -> dict[str, Any]:
        return {"alphabet": self.alphabet_, "phones": len(self._labels)}

    @property
    def _labels(self) -> set[str]:
        return {unit.label for unit in self.tied.codes}

    def _alphabet_for(self, labels: set[str]) -> Alphabet:
        """Return that of the training labels, unless too many of these are new for that."""
        if self.alphabet != "auto":
            return self.alphabet
        foreign = 4 * len(labels - self._labels) > len(labels)
        found = alphabet_of(labels) if foreign else self.alphabet_
        same = {label.lower() for label in labels} <= {label.lower() for label in self._labels}
        return self.alphabet_ if same and self.alphabet_ in ("arpabet", "timit") else found

    def _aliases(self, labels: set[str], notation: Notation) -> dict[Unit, Unit]:
        """Return the trained units for new ARPAbet labels that differ only in case or stress."""
        if {notation.alphabet, self.alphabet_} - {"arpabet", "timit"}:
            return {}
        trained = {(unit.label.lower(), unit.manner): unit for unit in self.tied.codes}
        aliases = {}
        for label, after_pause in product(labels - self._labels, (False, True)):
            unit = unit_in(notation, label, after_pause=after_pause)
            for spelling in (label.lower().rstrip("012"), label.lower()):
                if (spelling, unit.manner) in trained:
                    aliases[unit] = trained[spelling, unit.manner]
        return aliases

    def _segments(
        self, scores: LevelScores, transcript: Transcript, duration: float, notation: Notation
    ) -> list[Segment]:
        penalties = _PENALTIES.with_pauses(self.pauses)
        rough = decoded(scores, transcript, duration, notation, penalties)
        if scores.features.steady and not transcript.stretches and any(x.is_phone for x in rough):
            raise PhonekitError(NO_SPEECH)
        return refined(rough, scores, reach=_REACH)

    def _guess(
        self, notation: Notation, trained: bool, job: tuple[Utterance, Features]
    ) -> Tokens | str:
        """Return the tokens of an alignment by what is learned so far, or why there is none."""
        utterance, features = job
        scores = LevelScores(features, self.boundary_weight)
        if trained:
            scores = HmmScores(features, self.boundary_weight, self.tied, self.acoustic_weight)
        try:
            found = self._segments(scores, labels_of(utterance), utterance.audio.duration, notation)
        except PhonekitError as error:
            return f"{utterance.id}: {error}"
        return Tokens.cut(features.frames, found)

    def _measured(
        self, utterances: Sequence[Utterance], boundaries: CurveSegmenter | None
    ) -> list[Features]:
        if not utterances:
            return []
        return parallel.map(
            partial(features_of, chain=self.features, boundaries=boundaries),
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

    def _fit_tied(self, parts: Sequence[Tokens]) -> Tokens:
        tokens = Tokens.joined(parts)
        if all(unit.manner == PAUSE for unit in tokens.units):
            raise PhonekitError(
                "There are no phones to learn from: all labels are pauses or empty. Check the tier."
            )
        self.tied.fit(tokens)
        return tokens
