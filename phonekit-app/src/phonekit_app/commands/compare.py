"""`phonekit compare`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from phonekit import PhonekitError, Results, Row, suggest
from phonekit.host import interval
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.report.saved_run import load_results
from phonekit_app.report.score_tables import Cell, Column, Table, number
from phonekit_app.report.terminal import TerminalTable, literal


class Difference(NamedTuple):
    """One row's `value` of a metric, and its `difference` from the first run's own system.

    `low` and `high` bound the difference's paired 95% interval. `condition` is "" for plain speech.
    """

    run: str
    variant: str
    condition: str
    metric: str
    value: float
    difference: float
    low: float
    high: float


@command
def compare(
    runs: Annotated[Sequence[Path], Usage("RUN RUN..."), "Finished runs; the first is the base."],
    *,
    metric: Annotated[str | None, Usage("NAME"), "The score. By default the headline."] = None,
) -> Outcome[list[Difference]]:
    """Give paired differences between finished runs that were tested on the same speech.

    >>> for name, ms in [("fine", 60), ("coarse", 200)]:
    ...     _ = phonekit.run({"segmenter": {"grid": {"step_ms": ms}}}, corpus="mine", out=name)
    >>> phonekit_app.compare(["fine", "coarse"], metric="recall").value[-1].high < 0
    True
    """
    if len(runs) < 2:
        raise PhonekitError("Give two or more runs. A run's report compares its own rows.")
    loaded = [load_results(run, predictions=False) for run in runs]
    base, metric = loaded[0].rows[0], metric or loaded[0].headline
    found: list[Difference] = []
    notes: list[str] = []
    for results in loaded:
        paired = [row for row in results.rows if not _obstacle(row, base, metric)]
        if not paired or (results is loaded[0] and base not in paired):
            raise PhonekitError(f"{results.folder} {_obstacle(results.rows[0], base, metric)}")
        for row in results.rows:
            notes += [f"{results.folder}: {row.variant} {x}" for x in _remarks(row, base, metric)]
        found += [each for row in paired for each in _differences(results, row, base, metric)]
    title = f"{metric} against {loaded[0].folder}: {base.variant}, with paired 95% intervals"
    return Outcome(found, output=[literal(title, "bold"), _table(found, metric)], notes=notes)


def _obstacle(row: Row, base: Row, metric: str) -> str | None:
    """Return why a row cannot be paired with the base, as the end of a sentence."""
    if not row.digests:
        return "does not record what it was tested on. Run its recipe.yaml again."
    if row.digests["speech"] != base.digests.get("speech"):
        return (
            "was not tested on the same speech as the first run. The recordings, their names and "
            "speakers, the test part and `prepare` must all agree."
        )
    if metric not in row.metrics:
        return f"has no score '{metric}'. {suggest(metric, row.metrics)}"
    return None if row.samples else f"has no bootstrap samples of '{metric}', so no interval."


def _remarks(row: Row, base: Row, metric: str) -> Iterator[str]:
    if obstacle := _obstacle(row, base, metric):
        yield f"is left out: it {obstacle}"
        return
    if row.digests["labels"] != base.digests["labels"]:
        yield "was scored against other labels, so part of its difference may come from those."
    if row.digests["split"] != base.digests["split"]:
        yield "had another split, so part of its difference may come from its training speech."


def _differences(results: Results, row: Row, base: Row, metric: str) -> Iterator[Difference]:
    theirs = {"": base, **base.conditions}
    for condition, own in {"": row, **row.conditions}.items():
        other = theirs.get(condition)
        # A condition or group is the same only if the two recipes define it alike.
        alike = row.digests.get(f"column {condition}") == base.digests.get(f"column {condition}")
        if other and alike and own.samples and other.samples:
            value, gaps = own.metrics[metric], own.samples[metric] - other.samples[metric]
            where = str(results.folder), row.variant, condition, metric
            yield Difference(*where, value, value - other.metrics[metric], *interval(gaps))


def _table(found: Sequence[Difference], metric: str) -> TerminalTable:
    names = [": ".join(filter(None, each[:3])) for each in found]
    values = [Cell(number(each.value)) for each in found]
    gaps = [
        Cell(number(each.difference, "+"), f"[{number(each.low, '+')}, {number(each.high, '+')}]")
        for each in found
    ]
    return TerminalTable(
        Table("", "run", names, [Column(metric, values), Column("difference", gaps)])
    )
