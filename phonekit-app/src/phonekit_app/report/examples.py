"""The utterances that a report shows as examples."""

import math
from dataclasses import dataclass, replace

import numpy as np

from phonekit import FloatArray, Prediction, Results, Segmenter, Tier
from phonekit_app.report.score_tables import badness
from phonekit_app.report.view import LONGEST_SECONDS, View, view_of, wrong_labels

EACH = 3
"""How many utterances are shown as the worst, and how many as typical."""


@dataclass(frozen=True, eq=False)
class Example:
    """A test utterance to show, and whether it is one of the worst or a typical one."""

    prediction: Prediction
    worst: bool
    aligned: bool = False
    """Whether the system was given the transcript."""

    def view(self) -> View:
        """Return its reference and prediction: of a long one, where most happens."""
        utterance, predicted = self.prediction.utterance, self.prediction.tier
        reference, marks = utterance.tier, self.prediction.marks
        wrong, classes = np.zeros(len(predicted), dtype=bool), []
        if self.aligned:  # it was given the labels, so it cannot get one wrong or insert one
            marks = {kind: times for kind, times in marks.items() if kind != "insertions"}
        elif self.prediction.frames is None:
            wrong = wrong_labels(reference, predicted)
        elif set(predicted.labels) & set(reference.labels):
            predicted = _merged_frames(predicted, reference)
            wrong = wrong_labels(reference, predicted)
        else:  # frames with classes of their own, such as "boundary or not"
            classes = sorted(set(predicted.labels))
        events = np.concatenate([_error_times(self.prediction), predicted.starts[wrong]])
        if not (self.worst and len(events)):
            events = reference.boundaries
        start, end = _busiest(events, utterance.audio.duration)
        tiers = [replace(reference, name="reference"), replace(predicted, name="predicted")]
        if predicted.parent is not None and reference.parent is not None:
            tiers.insert(0, replace(reference.parent, name="reference words"))
            tiers.insert(2, replace(predicted.parent, name="predicted words"))
        view = view_of(utterance.audio, tiers, start, end, marks=marks, wrong=wrong)
        view.lanes[-1] = replace(view.lanes[-1], classes=tuple(classes))
        return view


def examples(results: Results) -> list[Example]:
    """Return the worst utterances by the headline score, then those around the median."""

    def score(prediction: Prediction) -> float:
        return badness(results, results.headline, prediction.metrics.get(results.headline))

    scored = [each for each in results.predictions if math.isfinite(score(each))]
    # An utterance with no label but silence scores zero for want of anything to get right.
    scored = [each for each in scored if _has_content(each)]
    ranked = sorted(scored, key=lambda each: (score(each), len(_error_times(each))), reverse=True)
    worst = min(EACH, len(ranked) // 2)
    middle = max((len(ranked) - EACH) // 2, worst)
    aligned = isinstance(results.system, Segmenter) and results.system.needs_transcript
    return [
        *(Example(each, worst=True, aligned=aligned) for each in ranked[:worst]),
        *(Example(each, worst=False, aligned=aligned) for each in ranked[middle : middle + EACH]),
    ]


def _error_times(prediction: Prediction) -> FloatArray:
    """Return the times of the missed and the inserted boundaries."""
    return np.concatenate([prediction.marks.get(name, []) for name in ("misses", "insertions")])


def _merged_frames(frames: Tier, reference: Tier) -> Tier:
    """Return a tier that joins touching frames of one label, if all are right or all wrong."""
    labels, wrong = np.array(frames.labels), wrong_labels(reference, frames)
    apart = ~np.isclose(frames.starts[1:], frames.ends[:-1], rtol=0, atol=1e-6)
    breaks = np.flatnonzero(apart | (labels[1:] != labels[:-1]) | (wrong[1:] != wrong[:-1]))
    firsts, lasts = np.append(0, breaks + 1), np.append(breaks, len(frames) - 1)
    runs = zip(frames.starts[firsts], frames.ends[lasts], labels[firsts].tolist(), strict=True)
    return Tier.from_intervals(frames.name, runs, end=frames.end)


def _has_content(prediction: Prediction) -> bool:
    reference = prediction.utterance.reference
    return reference is not None and (len(reference) > 1 or not reference.silent.all())


def _busiest(events: FloatArray, duration: float) -> tuple[float, float]:
    """Return the start and end of the `LONGEST_SECONDS` that hold the most events."""
    start = 0.0
    if duration > LONGEST_SECONDS and len(events):
        events = np.sort(events)
        lead_in = 0.25
        counts = np.searchsorted(events, events + LONGEST_SECONDS - lead_in) - range(len(events))
        start = float(np.clip(events[counts.argmax()] - lead_in, 0, duration - LONGEST_SECONDS))
    return start, min(start + LONGEST_SECONDS, duration)
