"""From audio to a labelled tier, by a fitted pipeline's frame scores and a bigram."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonekit import (
    BoolArray,
    FloatArray,
    Frames,
    FrameStream,
    Grid,
    PhonekitError,
    Pipeline,
    Recording,
    StateScorer,
    Tier,
)
from phonekit_classifiers import Pool, left_to_right
from phonekit_segmenters.alignment.graph import phone_loop
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.boundaries.activity import in_speech

_RULED_OUT = -1e9  # finite, so that some path always survives
_BEST_REPEAT = -1e-3  # a reward for repeating a label would chop every long one into pieces


def check_decodable(pipeline: Pipeline) -> None:
    """Raise a `PhonekitError` unless the pipeline scores every label in every frame."""
    items, classifier = pipeline.items, pipeline.classifier
    votes = isinstance(classifier, Pool) and classifier.method == "vote"
    if items.tokens and not (votes or _state_scorer(pipeline)):
        raise PhonekitError(
            "A phone loop scores frame by frame, but this classifier scores whole segments. "
            "Use 'items: frames', or a classifier with states such as 'hmm'."
        )
    # Any plugin may supply the items, so they are tried on a small tier.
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


@dataclass(frozen=True, eq=False)
class FrameScores:
    """A recording's log scores, in consecutive blocks of (frames, classes * states)."""

    blocks: Iterable[FloatArray]
    grid: Grid
    duration: float

    def loaded(self) -> "FrameScores":
        """Return the scores held in memory, so that they can be decoded more than once."""
        return replace(self, blocks=list(self.blocks))


@dataclass(frozen=True, eq=False)
class Decoder:
    """Finds the best sequence of a pipeline's classes in a recording.

    If the classifier has no states, a class is a chain that takes at least `shortest` seconds. With
    `gate`, only the labels in `silence` are allowed where the energy shows no speech.
    """

    pipeline: Pipeline
    bigram: FloatArray
    tier_name: str
    silence: Sequence[str]
    shortest: float
    gate: bool

    def score(self, audio: Recording) -> FrameScores:
        """Return the recording's scores, whose blocks are computed as they are read."""
        frames = self.pipeline.features.bounded(audio)
        return FrameScores(self._blocks(audio, frames), frames.grid, audio.duration)

    def decode(self, scored: FrameScores, weight: float, penalty: float) -> Tier:
        """Return the best path as a tier, given the bigram's weight and the insertion penalty."""
        grammar = weight * (self.bigram - penalty)
        np.fill_diagonal(grammar, np.minimum(grammar.diagonal(), _BEST_REPEAT))
        codes, starts = best_path(
            phone_loop(self._transitions(scored.grid), grammar), scored.blocks
        )
        # A long pause may take several turns through its model, and is one interval all the same.
        new = (np.diff(codes, prepend=-1) != 0) | ~self._silent[codes]
        boundaries = scored.grid.origin + (starts[new][1:] - 0.5) * scored.grid.hop
        labels = self.pipeline.classes[codes[new]]
        tier = Tier.from_boundaries(boundaries, scored.duration, labels=labels, name=self.tier_name)
        return replace(tier, silence=frozenset(self.silence))

    @property
    def _silent(self) -> BoolArray:
        return np.isin(self.pipeline.classes, self.silence)

    def _blocks(self, audio: Recording, frames: FrameStream) -> Iterator[FloatArray]:
        silent, first = self._silent, 0
        speech = in_speech(audio, frames.times) if self.gate and silent.any() else None
        for block in frames.blocks():
            scores = np.maximum(self._scores(block), _RULED_OUT, dtype=np.float32, order="C")
            if speech is not None:
                scores[np.ix_(~speech[first : first + len(scores)], ~silent)] = _RULED_OUT
            first += len(scores)
            yield scores.reshape(len(scores), -1)

    def _scores(self, block: Frames) -> FloatArray:
        if scorer := _state_scorer(self.pipeline):
            with self.pipeline.classifier.blamed():
                return scorer.state_scores(block.values)
        half = block.grid.hop / 2
        scores = self.pipeline.log_scores(block, block.times - half, block.times + half)
        return np.repeat(scores[..., None], self._chain_length(block.grid), axis=2)

    def _transitions(self, grid: Grid) -> FloatArray:
        if scorer := _state_scorer(self.pipeline):
            return scorer.log_transitions()
        chain = left_to_right(self._chain_length(grid), skip=False)
        return np.tile(np.where(chain, 0.0, -np.inf), (len(self.pipeline.classes), 1, 1))

    def _chain_length(self, grid: Grid) -> int:
        return max(round(self.shortest / grid.hop), 1)


def _state_scorer(pipeline: Pipeline) -> StateScorer | None:
    """Return the classifier if it has states that it learned from segments, else None."""
    classifier = pipeline.classifier
    return classifier if pipeline.items.tokens and isinstance(classifier, StateScorer) else None
