"""Finding words between candidate boundaries, as the lattice and the fusion both do.

With a class for spans that are not a word, a span's gain is the log odds of its best word
against that class, as with the anti-phone model of segment-based recognisers. Paths with few
and with many words can then be compared. Without that class, it is the best word's log
probability times the span's duration.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Ge, Gt, Interval

from phonekit import (
    FloatArray,
    FrameStream,
    PhonekitError,
    Pipeline,
    Recording,
    Tier,
    Utterance,
    nested,
)
from phonekit_classifiers import (
    BOUNDARY,
    NOT_A_WORD,
    BoundaryFrames,
    OutputUnits,
    Pool,
    log_softmax,
)
from phonekit_segmenters.boundaries.candidates import Selector
from phonekit_segmenters.words.span_search import SpanScores, best_path
from phonekit_segmenters.words.word_gaps import between_pauses, with_pauses

_PAUSE = -1  # in place of a class
_HOPELESS = -1e9  # finite, so that there is always a path


def log_probabilities(
    pipeline: Pipeline, frames: FrameStream, starts: FloatArray, ends: FloatArray
) -> FloatArray:
    """Return each class's log probability for each span: (spans, classes).

    All frames from the first span to the last are read, so the spans should lie close together.
    """
    first, last = frames.grid.nearest(np.stack(pipeline.items.extent(starts, ends)))
    scores = pipeline.log_scores(frames.chunk(first.min(), last.max() + 1), starts, ends)
    scores = np.maximum(scores, _HOPELESS, dtype=float)
    classifier = pipeline.classifier
    if isinstance(
        classifier.classifier if isinstance(classifier, Pool) else classifier, OutputUnits
    ):
        return np.asarray(scores)  # a network's outputs may all be low at once, which is telling
    return log_softmax(scores)


def boundary_log_odds(pipeline: Pipeline, frames: FrameStream, times: FloatArray) -> FloatArray:
    """Return the log odds of a boundary at each time, by a classifier of frames."""
    distinct, places = np.unique(times, return_inverse=True)
    scores = log_probabilities(pipeline, frames, distinct, distinct)
    column = pipeline.classes.tolist().index(BOUNDARY)
    return np.asarray((scores[:, column] - scores[:, 1 - column])[places])


class WordSearch(Selector):
    """The base of segmenters that find words between candidates. `segment` calls `words`."""

    pipeline: Annotated[Pipeline, "The classifier of words."] = nested(
        {"features": ["mfcc"], "items": {"segments": {"non_words": True}}, "classifier": "mlp"}
    )
    joins: Annotated[
        Pipeline | None, "A classifier of `boundary-frames`, whose log odds count at every cut."
    ] = None
    join_weight: Annotated[float, Interval(ge=0, le=100), "How much those log odds count."] = 0.5
    word_bonus: Annotated[
        float, Interval(ge=-1000, le=1000), "Added to each word's gain: higher finds more words."
    ] = 0.0
    longest_ms: Annotated[
        Annotated[float, Gt(0)] | None, "The longest word. By default training decides."
    ] = None
    pause_ms: Annotated[
        Annotated[float, Ge(50)] | None,
        "So long a stretch without speech is a pause, whatever the classifier says. null: none is.",
    ] = 500.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.pipeline.items.tokens:
            raise PhonekitError(
                "Its pipeline must classify whole words, not frames. Give it 'items: segments'."
            )
        if self.joins is not None and not isinstance(self.joins.items, BoundaryFrames):
            raise PhonekitError("'joins' must detect boundaries. Give it 'items: boundary-frames'.")

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        super().fit(utterances)
        tiers = [each.tier for each in utterances]
        durations = np.concatenate([(tier.ends - tier.starts)[~tier.silent] for tier in tiers])
        # Quantiles, since the search's cost would follow one mislabelled interval.
        self.durations_ = (np.quantile(durations, [0.005, 0.995]) * [0.75, 1.25]).tolist()
        self.silence_ = sorted({label for tier in tiers for label in tier.silence})
        return self

    def summary(self) -> dict[str, Any]:
        return {"shortest_ms": 1000 * self.durations_[0], "longest_ms": 1000 * self._longest}

    def words(self, audio: Recording, candidates: FloatArray) -> Tier:
        """Return the best path's words, with their probabilities as `scores`."""
        stretches = np.array([[0.0, audio.duration]])
        if self.pause_ms is not None:
            stretches = between_pauses(audio, pause=self.pause_ms / 1000)
        classes, found = self.pipeline.classes.tolist(), []
        for start, end in stretches:
            # Features are taken stretch by stretch, so that pauses do not skew their statistics.
            score = partial(self._span_scores, self._frames(audio.excerpt(start, end)), start)
            inner = candidates[slice(*np.searchsorted(candidates, [start + 1e-6, end - 1e-6]))]
            edges, chosen = best_path(np.r_[start, inner, end], score, longest=self._longest)
            spans = zip(pairwise(edges), chosen.classes, chosen.confidences, strict=True)
            found += [(*span, classes[code], sure) for span, code, sure in spans if code != _PAUSE]
        return with_pauses(found, audio.duration)

    @property
    def _longest(self) -> float:
        return float(self.longest_ms / 1000 if self.longest_ms else self.durations_[1])

    def _frames(self, audio: Recording) -> list[FrameStream]:
        return [each.features.bounded(audio) for each in (self.pipeline, self.joins) if each]

    def _span_scores(
        self, frames: list[FrameStream], offset: float, starts: FloatArray, ends: FloatArray
    ) -> SpanScores:
        starts, ends = starts - offset, ends - offset
        classes, durations = self.pipeline.classes, ends - starts
        silent, non_word = np.isin(classes, self.silence_), classes == NOT_A_WORD
        scores = log_probabilities(self.pipeline, frames[0], starts, ends)
        fitting = (durations >= self.durations_[0]) & (durations <= self._longest)
        allowed = np.where(silent | (fitting[:, None] & ~non_word), scores, _HOPELESS)
        best, top = allowed.argmax(axis=1), allowed.max(axis=1)
        words = ~silent[best] & (top > _HOPELESS)
        gains = top - scores[:, non_word.argmax()] if non_word.any() else top * durations
        gains[words] += self.word_bonus
        if self.joins is not None:
            gains += self.join_weight * boundary_log_odds(self.joins, frames[1], ends)
        return SpanScores(gains, np.where(words, best, _PAUSE), np.exp(top))
