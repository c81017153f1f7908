"""A run's results as tidy records, for its CSV files and for pandas."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from phonekit import PhonekitError, Prediction, Results, suggest

Record = dict[str, Any]


def records(results: Results, name: str) -> list[Record]:
    """Return one of a run's tables. See `phonekit.Results.table`."""
    if name not in _TABLES:
        raise PhonekitError(f"A run has no table '{name}'. {suggest(name, _TABLES)}")
    speech = {"speech": "synthetic"} if results.synthetic else {}
    return [record | speech for record in _TABLES[name](results)]


def _rows(results: Results) -> Iterator[Record]:
    for row in (*results.rows, *results.baselines):
        for condition, scores in {"": row, **row.conditions}.items():
            record: Record = {"variant": row.variant, "baseline_of": row.baseline_of or ""}
            record |= {"condition": condition} if row.conditions else {}
            for name, value in scores.metrics.items():
                low, high = scores.intervals.get(name, (None, None))
                record |= {name: value, f"{name}_low": low, f"{name}_high": high}
            record |= {} if row.speed is None else {"speed": row.speed}
            published = {} if condition else row.published
            yield record | {f"{name}_published": value for name, value in published.items()}


def _speakers(results: Results) -> Iterator[Record]:
    for row in results.rows:
        for speaker, value in row.speakers.items():
            yield {"variant": row.variant, "speaker": speaker, next(iter(row.metrics)): value}


def _utterances(results: Results) -> Iterator[Record]:
    for each in results.predictions:
        yield _whose(each) | each.metrics | {"notes": " ".join(each.tier.notes)}


def _items(results: Results) -> Iterator[Record]:
    for each in results.predictions:
        reference, tier = each.utterance.tier, each.tier
        middles = (tier.starts + tier.ends) / 2
        holders = np.searchsorted(reference.ends, middles).clip(max=len(reference) - 1)
        labelled, true = any(tier.labels), list(reference)
        for (start, end, label), middle, holder in zip(tier, middles, holders, strict=True):
            under = true[holder]
            # A TextGrid fills the gaps between items with empty intervals, which are no items.
            if label or not labelled or np.allclose(under[:2], (start, end), rtol=0, atol=1e-6):
                expected = under.label if under.start <= middle else ""
                item = {"start": start, "end": end, "reference": expected, "predicted": label}
                yield _whose(each) | item


def _whose(prediction: Prediction) -> Record:
    return {"utterance": prediction.utterance.id, "speaker": prediction.utterance.speaker or ""}


_TABLES: dict[str, Callable[[Results], Iterator[Record]]] = {
    "rows": _rows,
    "speakers": _speakers,
    "utterances": _utterances,
    "items": _items,
}
