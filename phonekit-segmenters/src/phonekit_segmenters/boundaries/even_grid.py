"""Evenly spaced boundaries: the baseline that ignores the audio."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import Recording, Segmenter, Tier, TierBaseline, Transcript


def evenly(start: float, end: float, labels: Sequence[str]) -> list[tuple[float, float, str]]:
    """Return equal intervals from `start` to `end` seconds, one for each label.

    >>> evenly(0, 1, ["a", "b"])
    [(0.0, 0.5, 'a'), (0.5, 1.0, 'b')]
    """
    edges = np.linspace(start, end, len(labels) + 1).tolist()
    return list(zip(edges[:-1], edges[1:], labels, strict=True))


class EvenGrid(TierBaseline):
    """As many boundaries as the system gave, evenly spaced; or the transcript, evenly spaced."""

    def __call__(
        self, predicted: Tier, training: Mapping[str, int], transcript: Transcript | None
    ) -> Tier:
        start, end = predicted.start, predicted.end
        if transcript is None:
            commonest = max(sorted(training), key=training.__getitem__, default="")
            label = commonest if any(predicted.labels) else ""
            intervals = evenly(start, end, [label] * (len(predicted.boundaries) + 1))
        elif transcript.stretches:
            spans = transcript.stretches
            intervals = [each for s in spans for each in evenly(s.start, s.end, s.labels)]
        else:
            intervals = evenly(start, end, transcript.labels)
        tier = Tier.from_intervals(predicted.name, intervals, start=start, end=end)
        return replace(tier, silence=predicted.silence)


class EvenSegmenter(Segmenter):
    """A boundary at every step, whatever the audio holds."""

    step_ms: Annotated[float, Interval(ge=1, le=60_000), "The time between boundaries."] = 80.0

    def segment(self, audio: Recording) -> Tier:
        # Rounding first keeps a duration of whole steps from ending in a sliver.
        steps = np.ceil(round(audio.duration * 1000 / self.step_ms, 6))
        return Tier.from_boundaries(np.arange(1, steps) * self.step_ms / 1000, audio.duration)
