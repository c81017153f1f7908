"""From pooled counts to the rows of a results table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from phonekit.errors import PhonekitError
from phonekit.evaluate.results import Row, Scores
from phonekit.evaluate.tally import SAMPLES, Tally, details, interval, values
from phonekit.evaluate.trial_result import DEVELOPMENT, TEST
from phonekit.kinds import Metric
from phonekit.recipe.patterns import matches


@dataclass
class Scored:
    """A row with the utterances of each of its columns, for paired comparisons."""

    row: Row
    utterances: dict[str, frozenset[str]]

    def column(self, name: str) -> Scores:
        return self.row if name == TEST else self.row.conditions[name]


def score_row(
    name: str,
    tallies: Mapping[str, Tally],
    metrics: Sequence[Metric],
    groups: Mapping[str, Sequence[str]],
) -> Scored:
    """Return the row of a system's counts, with a column for each condition and group."""
    test = tallies[TEST]
    columns = {column: tally for column, tally in tallies.items() if column != DEVELOPMENT}
    for group, patterns in groups.items():
        if (tally := test.only(partial(matches, patterns=patterns))).counts:
            columns[group] = tally
    samples = {column: tally.bootstrap(metrics) for column, tally in columns.items()}
    scores = {
        column: Scores(
            values(metrics, tally.total()),
            {metric: interval(drawn) for metric, drawn in samples[column].items()},
            samples=samples[column],
        )
        for column, tally in columns.items()
    }
    own = scores.pop(TEST)
    if not own.metrics:
        raise PhonekitError("The recipe's metrics give tables but no score. Add one that does.")
    row = Row(own.metrics, own.intervals, name, scores, samples=own.samples)
    row.details = details(metrics, test.total())
    first = next(iter(own.metrics))
    row.speakers = {who: values(metrics, sums)[first] for who, sums in test.by_speaker().items()}
    if DEVELOPMENT in tallies:
        row.development = values(metrics, tallies[DEVELOPMENT].total())
    return Scored(row, {column: frozenset(t.counts) for column, t in columns.items()})


def pair_with_best(rows: Sequence[Scored], headline: str, *, lower_is_better: bool) -> None:
    """Set `against_best` in each column, for the rows tested on the same utterances as the best."""
    columns = defaultdict(list)
    for scored in rows:
        for column in scored.utterances:
            if headline in scored.column(column).samples:
                columns[column].append((scored.column(column).metrics[headline], scored))
    for column, rivals in columns.items():
        top, best = (min if lower_is_better else max)(rivals, key=lambda rival: rival[0])
        for value, scored in rivals if len(rivals) > 1 else ():
            if scored.utterances[column] == best.utterances[column]:
                own = scored.column(column)
                gaps = own.samples[headline] - best.column(column).samples[headline]
                own.against_best = (value - top, *interval(gaps))


def intervals_sentence(tally: Tally) -> str:
    """Return the sentence that says how the intervals were found."""
    if len(tally.counts) < 2:
        return "One test utterance gives no interval."
    return f"Intervals are 95%, from {SAMPLES:,} bootstrap samples of the test {tally.unit}s."
