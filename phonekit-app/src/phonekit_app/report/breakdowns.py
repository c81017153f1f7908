"""The first system's scores taken apart: by speaker, by label, and by pair of confused labels."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from phonekit import Results
from phonekit_app.report.score_tables import Cell, Column, Table

_MOST_PAIRS = 15


class Breakdown(NamedTuple):
    """One `measure` for each `unit`, a speaker or a label: names and values, the worst first.

    `order` says which that is, "lowest" or "highest".
    """

    measure: str
    unit: str
    order: str
    scores: list[tuple[str, float]]

    @property
    def title(self) -> str:
        """Its heading, such as "f1 by speaker"."""
        return f"{self.measure} by {self.unit}"


def by_speaker(results: Results) -> list[Breakdown]:
    """Return the headline score for each speaker, if there are several."""
    return _breakdowns(results, "speaker", {results.headline: results.rows[0].speakers})


def by_label(results: Results) -> list[Breakdown]:
    """Return each measure that the metrics give for each phone or word."""
    return _breakdowns(results, "label", results.rows[0].details.get("per_label", {}))


def confused_pairs(results: Results) -> Table:
    """Return the commonest mistakes of the confusion matrix. Without one, the table is empty."""
    confusion = results.rows[0].details.get("confusion") or {"labels": [], "counts": []}
    labels = [str(label) or "(empty)" for label in confusion["labels"]]
    counts = np.array(confusion["counts"]).reshape(len(labels), len(labels))
    mistakes = [(true, other) for true, other in np.argwhere(counts) if true != other]
    pairs = sorted(mistakes, key=lambda pair: -counts[pair])[:_MOST_PAIRS]
    shares = [counts[true, other] / counts[true].sum() for true, other in pairs]
    columns = [
        Column("taken for", [Cell(labels[other]) for _, other in pairs]),
        Column("times", [Cell(f"{counts[pair]:.0f}") for pair in pairs]),
        Column("share of the true label", [Cell(f"{share:.0%}") for share in shares]),
    ]
    return Table("Most confused pairs", "true", [labels[true] for true, _ in pairs], columns)


def _breakdowns(
    results: Results, unit: str, measures: Mapping[str, Mapping[str, float]]
) -> list[Breakdown]:
    found, seen = [], []
    for measure, values in measures.items():
        scores = [(name, value) for name, value in values.items() if math.isfinite(value)]
        if len(scores) > 1 and values not in seen:  # a label's accuracy is also its recall
            seen.append(values)
            is_error = measure in results.lower_is_better
            scores.sort(key=lambda score: score[1], reverse=is_error)
            found.append(Breakdown(measure, unit, "highest" if is_error else "lowest", scores))
    return found
