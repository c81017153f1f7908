"""The runner, which takes a recipe to its results."""

import platform
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from phonekit import parallel
from phonekit.data import Cache, Utterance
from phonekit.evaluate.corpora import Corpora
from phonekit.evaluate.plan import Plan, plan
from phonekit.evaluate.predictions import baseline_name
from phonekit.evaluate.results import Results, Row
from phonekit.evaluate.rows import Scored, intervals_sentence, pair_with_best, score_row
from phonekit.evaluate.schedule import Checkpoints, execute
from phonekit.evaluate.trial_result import TEST, TrialResult
from phonekit.kinds import ItemMetric, ratio
from phonekit.kinds.identity import identity
from phonekit.plugins.registry import registry
from phonekit.recipe.variants import Recipe, Variant

_MAX_FILE_NOTES = 10


def run_recipe(
    recipe: Recipe,
    *,
    utterances: Sequence[Utterance] | None = None,
    test_utterances: Sequence[Utterance] | None = None,
    save: Callable[[Results], None] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Results:
    """Train, test and score each row of a recipe, and return the results.

    Args:
        recipe: From `read_recipe`.
        utterances: They take the place of the recipe's corpus.
        test_utterances: They take the place of its test corpus.
        save: Called with the results. Finished fits are kept until it has returned.
        jobs, scheduler, progress: As for `phonekit.run`.
    """
    started = time.perf_counter()
    specs = [spec for variant in recipe.variants for spec in (variant.system, variant.protocol)]
    single = any(spec.build().needs_single_process for spec in specs)
    for spec in specs:
        identity(spec.build())  # reads the files that it names, before any audio
    with parallel.running(
        jobs=jobs, scheduler=scheduler, cache=True, progress=progress, single_process=single
    ):
        corpora = Corpora(recipe.name, utterances, test_utterances)
        plans: dict[str, Plan] = {}  # rows that come out the same are run once
        for variant in recipe.variants:
            if _key(variant) not in plans:
                plans[_key(variant)] = plan(variant, corpora, first=not plans)
        trials = [trial for each in plans.values() for trial in each.trials]
        checkpoints = Checkpoints(trials, Cache().folder)
        finished = iter(execute(trials, checkpoints))
        outcomes = {key: TrialResult() for key in plans}
        for key, each in plans.items():
            for _ in each.trials:
                outcomes[key].update(next(finished))
        keys = [_key(variant) for variant in recipe.variants]
        results = _results(recipe, corpora, [plans[k] for k in keys], [outcomes[k] for k in keys])
        results.timings = {
            name: round(sum(outcome.timings[name] for outcome in outcomes.values()), 3)
            for name in ("fit", "test")
        } | {"total": round(time.perf_counter() - started, 3)}
        if save is not None:
            save(results)
        checkpoints.clear()
    return results


def versions() -> dict[str, str]:
    """Return the versions of Python, the plugins and the main libraries."""
    found = {"python": platform.python_version()}
    for package in (*sorted(registry().packages), "numpy", "scikit-learn"):
        with suppress(PackageNotFoundError):  # a plugin file has none
            found[package] = version(package)
    return found


def _key(variant: Variant) -> str:
    return repr(variant.filled())


def _results(
    recipe: Recipe, corpora: Corpora, plans: Sequence[Plan], outcomes: Sequence[TrialResult]
) -> Results:
    scored, baselines = zip(*map(_rows, recipe.variants, plans, outcomes), strict=True)
    rows = [each.row for each in scored]
    headline = next(iter(rows[0].metrics))
    lower = {
        name for p in plans for metric in p.protocol.metrics for name in metric.lower_is_better
    }
    pair_with_best(scored, headline, lower_is_better=headline in lower)
    tuned = {r.variant: r.development[headline] for r in rows if r.sweep and r.development}
    return Results(
        name=recipe.name,
        description=recipe.heading.description,
        rows=rows,
        baselines=[row for row in baselines if row.variant],
        headline=headline,
        lower_is_better=sorted(lower),
        protocol=f"{plans[0].sentence} {intervals_sentence(outcomes[0].tallies[TEST])}",
        corpus=plans[0].corpus,
        synthetic=corpora.synthetic,
        ranked=recipe.heading.ranked,
        winner=(min if headline in lower else max)(tuned, key=tuned.__getitem__, default=None),
        notes=recipe.notes + corpora.notes + _notes(rows, plans) + _file_notes(outcomes[0].notes),
        skipped=corpora.skipped,
        seed=plans[0].protocol.seed,
        versions=versions(),
        predictions=outcomes[0].predictions,
        system=outcomes[0].system,
        recipe=recipe.filled() if recipe.is_data else {},
    )


def _rows(variant: Variant, planned: Plan, outcome: TrialResult) -> tuple[Scored, Row]:
    metrics, groups = planned.protocol.metrics, planned.protocol.groups
    scored = score_row(variant.name, outcome.tallies, metrics, groups)
    scored.row.published, scored.row.sweep = variant.published, variant.sweep
    scored.row.summaries, scored.row.digests = outcome.summaries, planned.digests
    if planned.protocol.timed:
        scored.row.speed = ratio(outcome.timings["timed audio"], outcome.timings["timed CPU"])
    names = (baseline_name(on_items=isinstance(metric, ItemMetric)) for metric in metrics)
    name = " / ".join(filter(None, dict.fromkeys(names)))
    baseline = score_row(name, outcome.baselines, metrics, groups).row
    baseline.baseline_of = variant.name
    return scored, baseline


def _notes(rows: Sequence[Row], plans: Sequence[Plan]) -> list[str]:
    """Return the notes of each row's first fit, naming the rows unless a note holds for all."""
    holders: dict[str, dict[str, None]] = {}
    for row, planned in zip(rows, plans, strict=True):
        fitted = [
            note for summary in row.summaries[0].values() for note in summary.get("notes", ())
        ]
        other = [planned.sentence] if planned.sentence != plans[0].sentence else []
        if empty := planned.protocol.groups.keys() - row.conditions.keys():
            other.append(f"No test utterance is in the groups: {', '.join(sorted(empty))}.")
        for note in (*other, *planned.notes, *fitted):
            holders.setdefault(note, {})[row.variant] = None
    return [
        note if len(names) == len(rows) else f"{'; '.join(names)}: {note}"
        for note, names in holders.items()
    ]


def _file_notes(notes: list[str]) -> list[str]:
    more = len(notes) - _MAX_FILE_NOTES
    if more <= 0:
        return notes
    return [*notes[:_MAX_FILE_NOTES], f"utterances.csv has {more:,} more such notes."]
