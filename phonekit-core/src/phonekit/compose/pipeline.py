"""Features, items and a classifier as one system."""

import warnings
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np

from phonekit import parallel
from phonekit.compose.chain import Chain
from phonekit.data import Array, FloatArray, Frames, IntArray, Recording, Utterance, batches
from phonekit.errors import PhonekitError
from phonekit.kinds import Adapter, Classifier, Decisions, Items, Learner, Spans, TokenClassifier
from phonekit.plugins.registry import registry

Job = tuple[Recording, Spans]

_SPANS_AT_ONCE = 8192  # bounds the memory of scoring an hour of frames


class Pipeline(Learner):
    """Classifies spans of a recording. A classifier of fixed vectors is adapted to segments.

    >>> recipe = {"features": ["mfcc"], "classifier": "knn"}
    >>> pipeline = phonekit.train(recipe, corpus="mine").system
    >>> frames = pipeline.features(phonekit.read_audio("a.wav"))
    >>> pipeline.log_scores(frames, np.array([0.3]), np.array([0.4])).shape[0]
    1
    """

    kind: ClassVar[str] = "pipeline"
    features: Chain
    items: Items
    classifier: Classifier

    def __post_init__(self) -> None:
        if self.items.tokens and not isinstance(self.classifier, TokenClassifier):
            self.classifier = registry().provider("classifier adapter")(classifier=self.classifier)

    @property
    def learns(self) -> bool:
        return True

    def learn_from(self, utterances: Sequence[Utterance]) -> None:
        self.fit(utterances)

    @property
    def classes(self) -> Array:
        """The labels that it was trained on, in the order of its scores."""
        return np.asarray(self.classifier.classes_)

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        """Fit the features, then the classifier, on the items of the utterances' references."""
        offered = self._select(utterances, training=True)
        jobs = [job for job in self._draw(offered, training=True) if len(job[1])]
        labels = _labels(jobs)
        if len(found := np.unique(labels).tolist()) < 2:
            raise PhonekitError(
                f"The training items have the labels {found}, and a classifier "
                "needs two or more. Check the corpus's tier and the split."
            )
        # What a baseline may expect of the test side.
        expected = labels if self.items.balanced_test else _labels(offered)
        self.label_counts_ = dict(Counter(expected.tolist()))
        recordings = [audio for audio, _ in jobs]
        self.features.fit(recordings, [spans for _, spans in jobs])
        seconds = [audio.duration for audio in recordings]
        tokens = parallel.map(self._training_tokens, jobs, seconds=seconds, title="Features")
        X, lengths = map(np.concatenate, zip(*tokens, strict=True))
        del tokens
        with self.classifier.blamed(), warnings.catch_warnings():
            # scikit-learn takes many rare labels, as in a tier of words, for a regression.
            warnings.filterwarnings("ignore", "The number of unique classes")
            if isinstance(self.classifier, TokenClassifier):
                self.classifier.fit(X, labels, lengths)
            else:
                self.classifier.fit(X, labels)
        return self

    def log_scores(self, frames: Frames, starts: FloatArray, ends: FloatArray) -> FloatArray:
        """Return (spans, classes) for any spans, in seconds, of frames that `features` gave."""
        scores = self._apply("log_scores", frames, starts, ends)
        if scores.shape != (len(starts), len(self.classes)) or np.isnan(scores).any():
            raise self._source.fault(
                f"returned scores with NaN, or of the shape {scores.shape} "
                f"for {len(starts)} items and {len(self.classes)} classes"
            )
        return scores

    def offers(self, method: str) -> bool:
        """Return whether the classifier has a method that a metric lists in `needs`."""
        return hasattr(self._source, method)

    def decide(self, utterances: Sequence[Utterance], needs: Sequence[str] = ()) -> list[Decisions]:
        """Classify each utterance's items. `needs` names further methods to call on them."""
        return parallel.map(
            partial(self._decide, needs),
            self._draw(self._select(utterances, training=False), training=False),
            seconds=[utterance.audio.duration for utterance in utterances],
            title="Classifying",
        )

    @property
    def _source(self) -> Classifier:
        outer = self.classifier
        return outer.classifier if isinstance(outer, Adapter) else outer

    def _select(self, utterances: Sequence[Utterance], *, training: bool) -> list[Job]:
        with self.items.blamed():
            return [
                (u.audio, self.items.select(u.tier, self.features.grid(u.audio), training=training))
                for u in utterances
            ]

    def _draw(self, jobs: list[Job], *, training: bool) -> list[Job]:
        seconds = np.concatenate([spans.ends - spans.starts for _, spans in jobs])
        with self.items.blamed():
            kept = self.items.draw(_labels(jobs), seconds, training=training)
        masks = np.split(kept, np.cumsum([len(spans) for _, spans in jobs])[:-1])
        return [(audio, spans[mask]) for (audio, spans), mask in zip(jobs, masks, strict=True)]

    def _tokens(
        self, frames: Frames, starts: FloatArray, ends: FloatArray
    ) -> tuple[FloatArray, IntArray]:
        if self.items.tokens:
            return frames.tokens(*self.items.extent(starts, ends))
        rows = frames.grid.nearest((starts + ends) / 2)
        return frames.values[rows], np.ones_like(rows)

    def _training_tokens(self, job: Job) -> tuple[FloatArray, IntArray]:
        audio, spans = job
        return self._tokens(self.features(audio), spans.starts, spans.ends)

    def _apply(self, method: str, frames: Frames, starts: FloatArray, ends: FloatArray) -> Array:
        outputs: list[Any] = []
        for batch in batches(len(starts), _SPANS_AT_ONCE):
            X, lengths = self._tokens(frames, starts[batch], ends[batch])
            with self.classifier.blamed():
                if isinstance(self.classifier, Adapter):
                    outputs.append(self.classifier.through(method, X, lengths))
                elif isinstance(self.classifier, TokenClassifier):
                    outputs.append(getattr(self.classifier, method)(X, lengths))
                else:
                    outputs.append(getattr(self.classifier, method)(X))
        return np.concatenate(outputs) if outputs else np.empty((0, len(self.classes)))

    def _decide(self, needs: Sequence[str], job: Job) -> Decisions:
        audio, spans = job
        where = self.features(audio), spans.starts, spans.ends
        extras = {method: self._apply(method, *where) for method in needs}
        return Decisions(spans, self.classes, self.log_scores(*where), extras)


@runtime_checkable
class HoldsPipeline(Protocol):
    """A segmenter with a setting `pipeline`.

    A recipe's `features`, `items` and `classifier` go into that setting, and item metrics score it.
    """

    pipeline: Pipeline


def _labels(jobs: Sequence[Job]) -> Array:
    return np.concatenate([spans.labels for _, spans in jobs] or [np.empty(0)])
