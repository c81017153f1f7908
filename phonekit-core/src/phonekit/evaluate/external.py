"""Results for predictions that another tool made."""

from collections import Counter
from collections.abc import Sequence

from phonekit.data import Tier, Transcript, Utterance
from phonekit.evaluate.corpora import counts, counts_phrase, speech_digests
from phonekit.evaluate.results import Prediction, Results
from phonekit.evaluate.rows import intervals_sentence, score_row
from phonekit.evaluate.runner import versions
from phonekit.evaluate.tally import values
from phonekit.evaluate.trial_result import TEST, TrialResult, marks, metric_counts
from phonekit.kinds import TierBaseline, TierMetric
from phonekit.plugins import build
from phonekit.plugins.registry import registry


def score_tiers(
    pairs: Sequence[tuple[Utterance, Tier]], metrics: Sequence[TierMetric], *, name: str
) -> Results:
    """Score each predicted tier against its utterance's reference, outside unlabelled speech."""
    trivial = registry().default("tier baseline")
    baseline = build(TierBaseline, trivial)
    utterances = [utterance for utterance, _ in pairs]
    labels = Counter(label for each in utterances for label in each.tier.labels)
    outcome = TrialResult()
    for utterance, predicted in pairs:
        for span in utterance.labelled_spans() or [(0.0, 0.0)]:
            reference, tier = utterance.tier.excerpt(*span), predicted.excerpt(*span)
            # A tool that has every label right was most likely given them, and so is the baseline.
            given = Transcript(tier.labels) if _spoken(tier) == _spoken(reference) != [] else None
            even = metric_counts(metrics, reference, baseline(tier, labels, given))
            outcome.add(TEST, utterance, metric_counts(metrics, reference, tier), even)
        scores = values(metrics, outcome.tallies[TEST].counts[utterance.id])
        marked = marks(metrics, utterance, predicted)
        outcome.predictions.append(Prediction(utterance, predicted, scores, marked))
    row = score_row(name, outcome.tallies, metrics, {}).row
    row.digests = speech_digests(utterances) | {"split": ""}
    beside = score_row(trivial, outcome.baselines, metrics, {}).row
    beside.baseline_of = name
    return Results(
        name=name,
        description="Predicted labels against their reference",
        rows=[row],
        baselines=[beside],
        headline=next(iter(row.metrics)),
        lower_is_better=sorted(name for metric in metrics for name in metric.lower_is_better),
        protocol=f"{counts_phrase(utterances)}. {intervals_sentence(outcome.tallies[TEST])}",
        corpus=counts(utterances),
        versions=versions(),
        predictions=outcome.predictions,
    )


def _spoken(tier: Tier) -> list[str]:
    return [label for label in tier.labels if label not in tier.silence]
