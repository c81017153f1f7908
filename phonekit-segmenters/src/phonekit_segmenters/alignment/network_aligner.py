"""The default aligner: a trained network finds the place, and the recordings teach the edges."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import inf
from types import MappingProxyType
from typing import Annotated, Any, Literal, Self, cast

import numpy as np
from annotated_types import Gt

from phonekit import (
    Aligner,
    Chain,
    FloatArray,
    FrameStream,
    PhonekitError,
    PluginError,
    Pretrained,
    Recording,
    Segmenter,
    Tier,
    Transcript,
    Utterance,
    nested,
    segmenter,
)
from phonekit_segmenters.alignment.corrections import (
    cross_validated,
    learned_shifts,
    pinned,
    shifted,
    targets_of,
)
from phonekit_segmenters.alignment.decoding import NO_SPEECH, decoded
from phonekit_segmenters.alignment.draft import Draft
from phonekit_segmenters.alignment.mismatches import checked_tiers, has_speech
from phonekit_segmenters.alignment.network_scores import NetworkScores
from phonekit_segmenters.alignment.phone_tokens import Tokens
from phonekit_segmenters.alignment.scores import Spooled, StateScores
from phonekit_segmenters.alignment.segment import Segment, phones_of
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.alignment.training_sample import (
    are_words,
    check_phones,
    labels_of,
    sample_of,
)
from phonekit_segmenters.alignment.transcript_graph import Pauses, Penalties
from phonekit_segmenters.boundaries.spectrogram import spectrogram
from phonekit_segmenters.network.acoustic_model import acoustic_model
from phonekit_segmenters.phonetics import UNKNOWN, Alphabet, Notation, alphabet_of

# Chosen on TIMIT's dr1 to dr3 and Griko's utterances below 100.
_PENALTIES = Penalties(
    pause=3.0, phone_pause=20.0, omission=70.0, skip=60.0, hurry=8.0, duration=0.6
)
_LONG_SECONDS = 120.0  # a recording this long has enough of each phone to adapt to itself
_POOR_FIT = 0.45  # nothing is learned from a recording that fits worse
_CORRECTED_SECONDS = 1800.0  # the most that is learned from
_CORRECTED_WEIGHT = 3  # a corrected recording counts as so many others


class NetworkAligner(Aligner):
    """Times words and phones with a trained network, and adapts to the recordings at hand.

    It also works without `fit`: each recording then adapts to itself alone. Utterances with a
    timed reference, of phones or of words, teach `fit` where the user puts boundaries.

    >>> import phonekit
    >>> hum = phonekit.Audio(np.sin(np.arange(8000) / 20), 16000)
    >>> word = phonekit.Stretch(0.1, 0.4, ("m", "a"))
    >>> phonekit.segmenter("aligner")(hum, Transcript.from_stretches([word])).labels
    ('', 'm', 'a', '')
    """

    network: Annotated[
        Segmenter,
        "The acoustic model: an `acoustic-net`, or a `phone-loop` whose classifier has states.",
    ] = nested("model")
    features: Annotated[
        Chain | None, "What the Gaussian models of the recordings hear; by default root cepstra."
    ] = None
    tied: Annotated[TiedModels, "Those models, which phones share by their traits."] = nested({})
    adapt: Annotated[
        Literal["batch", "file", "none"],
        "Whether they learn from all recordings, from each alone, or are not used.",
    ] = "batch"
    minutes: Annotated[float, Gt(0), "How much of a batch they learn from."] = 5.0
    pauses: Annotated[Pauses, "Where it may add pauses that the transcript lacks."] = "anywhere"
    omissions: Annotated[
        bool, "Allow for speech that the transcript omits, and for words that were never said."
    ] = True
    alphabet: Annotated[
        Literal["auto"] | Alphabet, "What the symbols are; `timit` is ARPAbet with closures."
    ] = "auto"

    adapted_ = False  # whether `tied` has learned from a batch
    taught_ = False  # and from corrections, so that long recordings use it too
    shifts_ = corrected_ = cast(Mapping[str, float], MappingProxyType({}))

    @property
    def learns(self) -> bool:
        return self.adapt == "batch" or self.network.learns or bool(self.features)

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        self.clear_cached()
        self.adapted_, self.taught_, self.shifts_, self.corrected_ = False, False, {}, {}
        timed = [each for each in utterances if each.reference is not None]
        untimed = [each for each in utterances if each.reference is None]
        check_phones([each for each in timed if each.transcript is None])
        if self.network.learns:
            phones = [each for each in timed if not are_words([each.tier])]
            with self.network.blamed():
                self.network.fit(phones or self._labelled(untimed))
        if not timed:
            untimed = [each for each in untimed if each.audio.duration < _LONG_SECONDS]
        untimed = sample_of(untimed, seconds=60 * self.minutes) if self.adapt == "batch" else []
        timed = sample_of(timed, seconds=_CORRECTED_SECONDS)
        if self.features:
            self.features.fit([each.audio for each in timed + untimed or utterances[:1]])

        drafts = self._drafted(timed + untimed)
        guessed = dict(_trusted_tokens(drafts)) if self.adapt == "batch" else {}
        if guessed:
            self.tied.fit(Tokens.joined(list(guessed.values())))
            self.adapted_ = True
        if timed:
            corrected = {each: drafts[each] for each in timed if each in drafts}
            self._learn(corrected, [guessed[each] for each in untimed if each in guessed])
        return self

    def align(self, audio: Recording, transcript: Transcript) -> Tier:
        draft = self._drafts.pop((audio.digest, transcript), None) if self._drafts else None
        draft = draft or self._draft(audio, transcript)
        segments = shifted(draft.sharpened(self._tied_for(draft)), self.shifts_)
        tier = checked_tiers(segments, draft.scores, transcript)
        if strange := {x.label for x in segments if x.is_phone and x.unit.manner == UNKNOWN}:
            note = f"In no known alphabet, and aligned as any speech: {' '.join(sorted(strange))}"
            return replace(tier, notes=(note,))
        return tier

    def summary(self) -> dict[str, Any]:
        if not self.corrected_:
            return {}
        count, before, after = (self.corrected_[key] for key in ("boundaries", "before", "after"))
        note = (
            f"Of {count:,} corrected boundaries, held out by halves, {before:.1%} were within "
            f"20 ms before learning and {after:.1%} after."
        )
        if not count:
            note = "No corrected interval has the label of one near it, so none was learned from."
        elif after == before:
            note += " The corrections did not help, and are not used."
        return {"corrected": self.corrected_, "notes": [note]}

    @cached_property
    def _drafts(self) -> dict[tuple[str, Transcript], Draft]:
        """Those that `fit` made, so that the network need not run on them again."""
        return {}

    def _drafted(self, utterances: Sequence[Utterance]) -> dict[Utterance, Draft]:
        drafts = {}
        for each in utterances:
            try:
                drafts[each] = self._draft(each.audio, _transcript(each))
            except PluginError:
                raise
            except PhonekitError:
                continue  # it will be refused when its turn comes
            self._drafts[each.audio.digest, _transcript(each)] = drafts[each]
        return drafts

    def _draft(self, audio: Recording, transcript: Transcript) -> Draft:
        silence, alphabet = transcript.silence | {""}, self.alphabet
        if alphabet == "auto":
            alphabet = alphabet_of(phones_of(transcript) - silence)
        notation, penalties = Notation(alphabet, silence), _PENALTIES.with_pauses(self.pauses)
        if not self.omissions:
            penalties = replace(penalties, omission=inf, skip=inf)
        power = Spooled.of(spectrogram.stream(audio))
        scores = self._scores(audio, power, notation)
        segments = decoded(scores, transcript, audio.duration, notation, penalties)
        features = self.features.bounded(audio) if self.features else None
        draft = Draft.of(power, scores, segments, features, alphabet)
        spoken = transcript.words or any(each.is_phone for each in segments)
        if spoken and not transcript.stretches and draft.spectra.steady and not has_speech(scores):
            raise PhonekitError(NO_SPEECH)
        return draft

    def _scores(self, audio: Recording, power: FrameStream, notation: Notation) -> StateScores:
        if model := acoustic_model(self.network):
            return NetworkScores(model, audio, power, notation.alphabet)
        from phonekit import HoldsPipeline  # these load scikit-learn
        from phonekit_segmenters.alignment.classifier_scores import ClassifierScores

        holder = self.network.model.system if isinstance(self.network, Pretrained) else self.network
        if not isinstance(holder, HoldsPipeline):
            raise PhonekitError(
                "The aligner's 'network' scores no phones. Use an acoustic-net or a phone-loop."
            )
        return ClassifierScores(holder.pipeline, audio, notation.silence)

    def _labelled(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        """Return a sample as the shipped network times it, for another network to learn from."""
        teacher = segmenter("aligner", alphabet=self.alphabet, pauses=self.pauses)
        sample, labelled = sample_of(utterances, seconds=_CORRECTED_SECONDS), []
        teacher.fit(sample)
        for each in sample:
            with suppress(PhonekitError):  # it will be refused when its turn comes
                labelled.append(replace(each, reference=teacher(each.audio, each.transcript)))
        return labelled

    def _tied_for(self, draft: Draft) -> TiedModels | None:
        """Return the batch's models or, for a long recording or one alone, its own."""
        if self.taught_ or (self.adapted_ and draft.segments[-1].end < _LONG_SECONDS):
            return self.tied
        if self.adapt == "none" or not any(each.is_phone for each in draft.segments):
            return None
        return self._trained([draft.tokens(draft.sharpened(None))])

    def _trained(self, tokens: Sequence[Tokens]) -> TiedModels:
        tied = TiedModels(shrinkage=self.tied.shrinkage)
        tied.fit(Tokens.joined(tokens))
        return tied

    def _learn(self, corrected: Mapping[Utterance, Draft], others: Sequence[Tokens]) -> None:
        """Learn from corrections in whichever way does best on those that are held out."""
        drafts, plain, targets = [], [], []
        for each, draft in corrected.items():
            segments = draft.sharpened(self._tied_for(draft))
            wanted = targets_of(segments, _transcript(each), each.tier)
            if not np.isnan(wanted).all() and any(x.is_phone for x in segments):
                drafts.append(draft)
                plain.append(segments)
                targets.append(wanted)
        self.corrected_ = {"boundaries": 0, "before": 0.0, "after": 0.0}
        if not drafts:
            return

        def trained(seen: Sequence[FloatArray]) -> TiedModels:
            tokens = [
                draft.tokens(replace(draft, segments=pinned(segments, wanted)).sharpened(None))
                for draft, segments, wanted in zip(drafts, plain, seen, strict=True)
            ]
            return self._trained([*others, *tokens * _CORRECTED_WEIGHT])

        def aligned(tied: TiedModels) -> list[list[Segment]]:
            return [draft.sharpened(tied) for draft in drafts]

        held = cross_validated(plain, targets, lambda seen: aligned(trained(seen)))
        after = max(held.before, held.shifted, held.retrained)
        self.corrected_ = {"boundaries": held.boundaries, "before": held.before, "after": after}
        if after == held.retrained > max(held.before, held.shifted):
            self.tied.set_state(trained(targets).get_state())
            self.taught_, plain = True, aligned(self.tied)
        if after > held.before:
            self.shifts_ = learned_shifts(plain, targets)


def _trusted_tokens(drafts: Mapping[Utterance, Draft]) -> Iterator[tuple[Utterance, Tokens]]:
    """Yield the tokens of the utterances whose transcripts fit."""
    for utterance, draft in drafts.items():
        segments = draft.sharpened(None)
        fit = checked_tiers(segments, draft.scores, _transcript(utterance)).fit or 0.0
        if fit > _POOR_FIT and any(segment.is_phone for segment in segments):
            yield utterance, draft.tokens(segments)


def _transcript(utterance: Utterance) -> Transcript:
    return utterance.transcript or labels_of(utterance)
