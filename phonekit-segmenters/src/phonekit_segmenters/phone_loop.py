"""Continuous recognition: any label may follow any other, weighted by a bigram."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Gt, Interval

from phonekit.data.arrays import FloatArray
from phonekit.data.audio import BLOCK_SECONDS, Recording
from phonekit.data.frames import FrameStream, Grid
from phonekit.data.tier import Tier
from phonekit.data.utterance import Utterance
from phonekit.errors import PhonekitError
from phonekit.kinds.classifier import StateScorer
from phonekit.kinds.component import nested
from phonekit.kinds.segmenter import Segmenter
from phonekit.pipeline import Pipeline
from phonekit.pool import Pool
from phonekit_classifiers.hmm import topology
from phonekit_segmenters.activity import activity
from phonekit_segmenters.metrics.error_rate import ErrorRate
from phonekit_segmenters.recognition.bigram import log_bigram
from phonekit_segmenters.recognition.search import best_path
from phonekit_segmenters.recognition.tuning import best_weights, hold_out

_RULED_OUT = -1e9  # finite, so that some path always survives


class PhoneLoop(Segmenter):
    """Recognise and time the labels that a pipeline was trained on.

    A path scores its frames, plus `bigram_weight` times each label's log bigram probability less
    the `insertion_penalty`. Frames are scored by state if the classifier has states.
    """

    pipeline: Annotated[Pipeline, "HMMs on segments, or any classifier on frames."] = nested(
        {"features": ["mfcc", "cms", {"deltas": {"order": 2}}], "items": "segments"}
        | {"classifier": "hmm"}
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
        items, classifier = self.pipeline.items, self.pipeline.classifier
        votes = isinstance(classifier, Pool) and classifier.method == "vote"
        if items.tokens and not (votes or self._states):
            raise PhonekitError(
                "A phone loop scores frame by frame, but this classifier scores whole segments. "
                "Use 'items: frames', or a classifier with states such as 'hmm'."
            )
        tier = Tier.from_boundaries([1.0, 2.0], 3.0, labels=["", "a", "b"])
        spans = items.select(tier, Grid(300, 0.01, 0.02, 0.005), training=True)
        if set(spans.labels) != set(tier.labels):
            raise PhonekitError(
                "A phone loop needs items with the tier's own labels, silence among them. "
                "Use 'segments' or 'frames', with silence and without non-words."
            )
        if not np.array_equal(items.extent(tier.starts, tier.ends), (tier.starts, tier.ends)):
            raise PhonekitError(
                "A phone loop gives each frame to one label, so its items cannot overlap. "
                "Remove 'context_ms'; the feature 'context' shows a frame its neighbours."
            )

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
        frames = self._frames(audio)
        return self._decode(self._scores(audio, frames), frames.grid, audio, weight, penalty)

    def summary(self) -> dict[str, Any]:
        return self.chosen_

    @property
    def _states(self) -> StateScorer | None:
        """The classifier, if it has states whose durations it learned from whole segments."""
        classifier = self.pipeline.classifier
        usable = self.pipeline.items.tokens
        return classifier if usable and isinstance(classifier, StateScorer) else None

    def _fit_models(self, utterances: Sequence[Utterance]) -> None:
        self.pipeline.fit(utterances)
        sequences = (each.tier.labels for each in utterances)
        self.bigram_ = log_bigram(sequences, self.pipeline.classes.tolist())

    def _tune(self, utterances: Sequence[Utterance]) -> dict[str, Any]:
        rest, held = hold_out(utterances)
        apart = len({label for each in rest for label in each.tier.labels}) > 1
        self._fit_models(rest if apart else utterances)
        streams = [self._frames(each.audio) for each in held]
        scored = [
            (each, list(self._scores(each.audio, frames)), frames.grid)
            for each, frames in zip(held, streams, strict=True)
        ]
        metric = ErrorRate()

        def error(weight: float, penalty: float) -> float:
            counts: Counter[Hashable] = Counter()
            for each, scores, grid in scored:
                tier = self._decode(scores, grid, each.audio, weight, penalty)
                counts.update(metric.count(each.tier, tier))
            return metric.values(counts)["error_rate"]

        weight, penalty = best_weights(
            error, weight=self.bigram_weight, penalty=self.insertion_penalty
        )
        note = (
            "There were too few recordings to hold any out, so the phone loop's weights were "
            "chosen on its own training speech, and may insert too many labels."
        )
        return {
            "bigram_weight": weight,
            "insertion_penalty": penalty,
            "tuning_error_rate": error(weight, penalty),
            "notes": [] if apart else [note],
        }

    def _frames(self, audio: Recording) -> FrameStream:
        features = self.pipeline.features
        return features(audio) if audio.duration <= BLOCK_SECONDS else features.stream(audio)

    def _chain_length(self, grid: Grid) -> int:
        return max(round(self.shortest_ms / 1000 / grid.hop), 1)

    def _scores(self, audio: Recording, frames: FrameStream) -> Iterator[FloatArray]:
        """Blocks of (frames, classes, states). Without states, a class's score fills a chain."""
        silent = np.isin(self.pipeline.classes, self.silence_)
        speech = activity(audio) if self.gate and silent.any() else None
        for block in frames.blocks():
            if self._states:
                with self.pipeline.classifier.blamed():
                    scores = self._states.state_scores(block.values)
            else:
                half = block.grid.hop / 2
                scores = self.pipeline.log_scores(block, block.times - half, block.times + half)
                scores = np.repeat(scores[..., None], self._chain_length(block.grid), axis=2)
            scores = np.maximum(scores, _RULED_OUT, dtype=np.float32, order="C")
            if speech is not None:
                pauses = speech.values[speech.grid.nearest(block.times), 0] == 0
                scores[np.ix_(pauses, ~silent)] = _RULED_OUT
            yield scores

    def _decode(
        self,
        scores: Iterable[FloatArray],
        grid: Grid,
        audio: Recording,
        weight: float,
        penalty: float,
    ) -> Tier:
        classes = self.pipeline.classes
        if self._states:
            transitions = self._states.log_transitions()
        else:
            chain = topology.left_to_right(self._chain_length(grid), skip=False)
            transitions = np.tile(np.where(chain, 0.0, -np.inf), (len(classes), 1, 1))
        grammar = weight * (self.bigram_ - penalty)
        # A reward for repeating a label would chop every long one into pieces.
        np.fill_diagonal(grammar, np.minimum(grammar.diagonal(), -1e-3))
        codes, starts = best_path(scores, transitions, grammar)
        # A long pause may take several turns through its model, and is one interval all the same.
        new = (np.diff(codes, prepend=-1) != 0) | ~np.isin(classes, self.silence_)[codes]
        codes, starts = codes[new], starts[new]
        boundaries = grid.origin + (starts[1:] - 0.5) * grid.hop
        tier = Tier.from_boundaries(
            boundaries, audio.duration, labels=classes[codes], name=self.tier_
        )
        return replace(tier, silence=frozenset(self.silence_))
