"""Continuous recognition: any label may follow any other, weighted by a bigram."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Annotated, Any, Self

from annotated_types import Gt, Interval

from phonekit import Pipeline, Recording, Segmenter, Tier, Utterance, nested
from phonekit_segmenters.boundaries.held_out import hold_out
from phonekit_segmenters.metrics.error_rate import ErrorRate
from phonekit_segmenters.recognition.bigram import log_bigram
from phonekit_segmenters.recognition.decoder import Decoder, check_decodable
from phonekit_segmenters.recognition.grammar_weights import best_weights

_HELD_SHARE = 0.25
_HELD_SECONDS = 300.0  # enough for two numbers, and it bounds the scores held in memory
_NONE_HELD_OUT = (
    "There were too few recordings to hold any out, so the phone loop's weights were chosen on "
    "its own training speech, and may insert too many labels."
)


class PhoneLoop(Segmenter):
    """Recognise and time the labels that a pipeline was trained on.

    A path scores its frames, plus `bigram_weight` times each label's log bigram probability less
    the `insertion_penalty`. Frames are scored by state if the classifier has states.
    """

    pipeline: Annotated[Pipeline, "HMMs on segments, or any classifier on frames."] = nested(
        {
            "features": ["mfcc", "cms", {"deltas": {"order": 2}}],
            "items": "segments",
            "classifier": "hmm",
        }
    )
    bigram_weight: Annotated[
        Annotated[float, Gt(0)] | None, "If unset, it is chosen on held-out training speakers."
    ] = None
    insertion_penalty: Annotated[
        float | None, "More gives fewer labels. If unset, it is chosen like the weight."
    ] = None
    shortest_ms: Annotated[
        float, Interval(ge=0, le=500), "The shortest label, for a classifier without states."
    ] = 30.0
    gate: Annotated[bool, "Where the energy shows no speech, allow only silence."] = True

    def __post_init__(self) -> None:
        check_decodable(self.pipeline)

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        self.tier_ = utterances[0].tier.name
        self.silence_ = sorted({label for each in utterances for label in each.tier.silence})
        self.chosen_: dict[str, Any] = {}
        if self.bigram_weight is None or self.insertion_penalty is None:
            self.chosen_ = self._tune(utterances)
        self._fit_models(utterances)
        return self

    def segment(self, audio: Recording) -> Tier:
        weight = self.bigram_weight or self.chosen_["bigram_weight"]
        penalty = self.insertion_penalty
        if penalty is None:
            penalty = self.chosen_["insertion_penalty"]
        decoder = self._decoder()
        return decoder.decode(decoder.score(audio), weight, penalty)

    def summary(self) -> dict[str, Any]:
        return self.chosen_

    def _decoder(self) -> Decoder:
        shortest = self.shortest_ms / 1000
        return Decoder(self.pipeline, self.bigram_, self.tier_, self.silence_, shortest, self.gate)

    def _fit_models(self, utterances: Sequence[Utterance]) -> None:
        self.pipeline.fit(utterances)
        sequences = (each.tier.labels for each in utterances)
        self.bigram_ = log_bigram(sequences, self.pipeline.classes.tolist())

    def _tune(self, utterances: Sequence[Utterance]) -> dict[str, Any]:
        rest, held = hold_out(utterances, share=_HELD_SHARE, seconds=_HELD_SECONDS)
        enough_left = held and len({label for each in rest for label in each.tier.labels}) > 1
        self._fit_models(rest if enough_left else utterances)
        decoder, metric = self._decoder(), ErrorRate()
        examples = [(each.tier, decoder.score(each.audio).loaded()) for each in held or rest]

        def error(weight: float, penalty: float) -> float:
            counts: Counter[Hashable] = Counter()
            for reference, scored in examples:
                counts.update(metric.count(reference, decoder.decode(scored, weight, penalty)))
            return metric.values(counts)["error_rate"]

        weight, penalty = best_weights(
            error, weight=self.bigram_weight, penalty=self.insertion_penalty
        )
        return {
            "bigram_weight": weight,
            "insertion_penalty": penalty,
            "tuning_error_rate": error(weight, penalty),
            "notes": [] if enough_left else [_NONE_HELD_OUT],
        }
