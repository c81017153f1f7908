"""`phonekit score`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from phonekit import Results, Tier, TierMetric, Utterance, build, parallel
from phonekit.host import parameters, registry, score_tiers
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.overrides import CorpusOnly, applied
from phonekit_app.corpus.predictions import paired_predictions
from phonekit_app.corpus.reference import words_of
from phonekit_app.report.run_folder import check_free, write_folder
from phonekit_app.report.terminal import label_scores, terminal_table

_KINDS = ("", "labelled ", "word ")


class _Settings(CorpusOnly):
    metrics: Annotated[Sequence[TierMetric], "The scores. The first is the headline."]


@command
def score(
    reference: Annotated[Path, Usage("REFERENCE"), "The true labels: a file or a folder."],
    predicted: Annotated[Path, Usage("PREDICTED"), "A tool's labels, under the same names."],
    *,
    tier: options.TierName = None,
    predicted_tier: Annotated[
        str | None, Usage("TIER"), "The tier to score. By default the tool's own."
    ] = None,
    tolerance_ms: Annotated[float | None, "How far off a boundary may be. By default 20."] = None,
    out: Annotated[Path | None, Usage("DIR"), "A new folder for the results and a report."] = None,
    rate: options.Rate = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[Results]:
    """Score any tool's label files against references.

    >>> phonekit_app.score("a.TextGrid", "a.TextGrid").value.rows[0].metrics["f1"]
    1.0
    """
    if out is not None:
        check_free(out)
    plain, labelled, of_words = (registry().default(f"{kind}score metrics") for kind in _KINDS)
    names = [*plain, *labelled, *of_words]
    changes = options.with_corpus(overrides, tier=tier, channel=channel, label_rate=rate)
    if tolerance_ms is not None:
        classes = {name: registry().entry("metric", name).load() for name in names}
        tolerant = [name for name in names if "tolerance_ms" in parameters(classes[name])]
        changes.insert(0, {f"metrics.{name}.tolerance_ms": tolerance_ms for name in tolerant})
    settings = build(_Settings, applied(changes, {"metrics": names}))
    with parallel.running(jobs=jobs, progress=progress and reference.is_dir()):
        paired = paired_predictions(reference, predicted, settings.corpus, predicted_tier)
        unfit = [] if _shares_labels(paired.pairs) else [*labelled]
        if not any(words_of(utterance.tier) and words_of(tier) for utterance, tier in paired.pairs):
            unfit += of_words
        metrics = [m for m in settings.metrics if not (m.spec and m.spec.name in unfit)]
        metrics = metrics or list(settings.metrics)
        results = score_tiers(paired.pairs, metrics, name=predicted.absolute().name)
    results.description = f"{results.name} scored against {reference.absolute().name}"
    results.corpus |= {"path": str(reference), "predicted": str(predicted)}
    results.notes += paired.notes
    results.skipped += paired.failed
    if out is not None:
        write_folder(results, out)
    return Outcome(
        results,
        output=[terminal_table(results), "", label_scores(results)],
        notes=[f"The report and the results are in {results.folder}"] if out else [],
        failed=results.skipped,
        failures_in="results.json" if out else None,
    )


def _shares_labels(pairs: Sequence[tuple[Utterance, Tier]]) -> bool:
    known = {label for utterance, _ in pairs for label in utterance.tier.labels}
    return any(known.intersection(tier.labels) - tier.silence for _, tier in pairs)
