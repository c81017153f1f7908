"""The result of testing a system: counts for it and its baseline, and its predictions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from phonekit.data import FloatArray, Tier, Utterance
from phonekit.evaluate.results import Prediction
from phonekit.evaluate.tally import Tally
from phonekit.kinds import Component, Counts, Metric, TierMetric

TEST, DEVELOPMENT = "", "\0development"
"""The columns of plain test scores and of development scores. Any other is a condition's."""


@dataclass
class TrialResult:
    """All that one trial found, or several trials of one row pooled."""

    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By column: `TEST`, `DEVELOPMENT` or a condition's name."""
    baselines: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    summaries: list[dict[str, dict[str, Any]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    predictions: list[Prediction] = field(default_factory=list)
    system: Component | None = None
    timings: dict[str, float] = field(default_factory=dict)

    def add(
        self,
        column: str,
        utterance: Utterance,
        own: Sequence[Counts],
        baseline_counts: Sequence[Counts],
    ) -> None:
        """Add the system's and the baseline's counts for one utterance."""
        self.tallies[column].add(utterance.id, utterance.speaker, own)
        self.baselines[column].add(utterance.id, utterance.speaker, baseline_counts)

    def update(self, other: "TrialResult") -> None:
        """Pool with another fold or repeat."""
        for column in other.tallies:
            self.tallies[column].update(other.tallies[column])
            self.baselines[column].update(other.baselines[column])
        self.summaries += other.summaries
        self.notes += other.notes
        self.predictions += other.predictions
        self.system = self.system or other.system
        for name, seconds in other.timings.items():
            self.timings[name] = self.timings.get(name, 0.0) + seconds


def metric_counts(metrics: Sequence[Any], *answer: Any) -> list[Counts]:
    """Return each metric's counts for one utterance, given the arguments of `count`."""
    counts: list[Counts] = []
    for metric in metrics:
        with metric.blamed():
            counts.append({key: float(count) for key, count in metric.count(*answer).items()})
    return counts


def marks(
    metrics: Sequence[Metric], utterance: Utterance, predicted: Tier
) -> dict[str, FloatArray]:
    """Return the hits, misses and insertions of the first metric that marks any."""
    offers = (m.marks(utterance.tier, predicted) for m in metrics if isinstance(m, TierMetric))
    return next(filter(None, offers), {})
