"""A classifier of boundary frames as a segmenter: its scores are a curve, whose peaks are cuts."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Interval

from phonekit import (
    CurveSegmenter,
    Frames,
    PhonekitError,
    Pipeline,
    Recording,
    Tier,
    Utterance,
    nested,
    parallel,
)
from phonekit_classifiers import BOUNDARY, BoundaryFrames, softmax
from phonekit_segmenters.boundaries.activity import gated, in_speech
from phonekit_segmenters.boundaries.filters import correlate, gaussian
from phonekit_segmenters.boundaries.held_out import hold_out
from phonekit_segmenters.boundaries.peaks import Sensitivity, find_peaks, pick_peaks
from phonekit_segmenters.boundaries.thresholds import best_threshold
from phonekit_segmenters.metrics.boundaries import ToleranceMs

_EVEN_ODDS = 0.5  # the threshold where there is too little speech to hold any out
_HELD_SHARE = 0.2
_HELD_SECONDS = 30.0  # some 350 boundaries, which is plenty for choosing one number


class BoundaryClassifier(CurveSegmenter):
    """Peaks of the probability that a frame holds a boundary, by any features and classifier."""

    pipeline: Annotated[Pipeline, "The classifier of `boundary-frames`."] = nested(
        {
            "features": ["unit-power", "preemphasis", "wp-erb", {"context": {"step": 3}}],
            "items": "boundary-frames",
            "classifier": "src",
        }
    )
    smoothing_ms: Annotated[
        float, Interval(ge=0.1, le=100), "The deviation of the Gaussian that smooths the curve."
    ] = 6.0
    threshold: Annotated[
        float | None,
        Interval(gt=0, lt=1),
        "The least strength of a peak. By default it is chosen on held-out training speech.",
    ] = None
    tolerance_ms: Annotated[ToleranceMs, "The tolerance that it is chosen for."] = 20.0
    sensitivity: Sensitivity = 0.5

    def __post_init__(self) -> None:
        if not isinstance(self.pipeline.items, BoundaryFrames):
            raise PhonekitError(
                "Its pipeline must tell frames on a boundary from the others. "
                "Give it 'items: boundary-frames'."
            )

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        self.threshold_ = self.threshold or self._chosen_threshold(utterances)
        self.pipeline.fit(utterances)
        return self

    def curve(self, audio: Recording) -> Frames:
        frames = self.pipeline.features.bounded(audio)
        # The classifier has seen little silence, so its scores there mean nothing.
        speech = in_speech(audio, frames.times)
        chances, first = np.zeros(frames.grid.count, dtype=np.float32), 0
        column = self.pipeline.classes.tolist().index(BOUNDARY)
        for block in frames.blocks():
            rows = np.flatnonzero(speech[first : first + block.grid.count])
            scores = self.pipeline.log_scores(block, block.times[rows], block.times[rows])
            chances[first + rows] = softmax(scores)[:, column]
            first += block.grid.count
        smooth = correlate(chances, gaussian(self.smoothing_ms / 1000 / frames.grid.hop))
        return Frames(np.minimum(gated(smooth, speech), 1)[:, None], frames.grid)

    def segment(self, audio: Recording) -> Tier:
        threshold = self.threshold or self.threshold_
        peaks = pick_peaks(self.curve(audio), threshold=threshold, sensitivity=self.sensitivity)
        return peaks.tier(audio.duration)

    def summary(self) -> dict[str, Any]:
        return {"threshold": self.threshold_}

    def _chosen_threshold(self, utterances: Sequence[Utterance]) -> float:
        # A classifier that keeps its training frames is too sure of them, so they cannot serve.
        rest, held = hold_out(utterances, share=_HELD_SHARE, seconds=_HELD_SECONDS)
        if not held:
            return _EVEN_ODDS
        self.pipeline.fit(rest)
        recordings = [each.audio for each in held]
        seconds = [audio.duration for audio in recordings]
        curves = parallel.map(self.curve, recordings, seconds=seconds, title="Choosing a threshold")
        references, peaks = [each.tier.boundaries for each in held], list(map(find_peaks, curves))
        return best_threshold(references, peaks, tolerance=self.tolerance_ms / 1000)[0]
