"""A run's folder, which appears whole or not at all and never replaces another."""

import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phonekit import PhonekitError, Prediction, Results, Row
from phonekit.host import PARTIAL_SUFFIX, check_writable, dump_yaml, write_text
from phonekit_app.formats.audio import is_whole_file, write_audio
from phonekit_app.formats.csv_file import write_csv
from phonekit_app.formats.labels import write_labels


def check_free(out: Path) -> None:
    """Raise PhonekitError if `out` holds anything or cannot be written to."""
    if _taken(out):
        raise PhonekitError(f"{out} is not empty, and nothing is replaced. Give a new --out.")
    check_writable(out)


def folder_writer(out: Path, *, numbered: bool = False) -> Callable[[Results], None]:
    """Return the function that writes a run to `out`, having checked that it can.

    A folder that holds anything is refused or, with `numbered`, the run goes beside it.
    """
    if numbered:
        check_writable(out.parent)
    else:
        check_free(out)
    return partial(write_folder, out=out)


def write_folder(results: Results, out: Path) -> None:
    """Write to `out` or, if that is taken by now, to the first free `out-2`, `out-3`..."""
    from phonekit_app.report.page import write_report

    out = out.absolute()
    out.parent.mkdir(parents=True, exist_ok=True)
    inside = out if out.is_dir() and not _taken(out) else out.parent
    with tempfile.TemporaryDirectory(PARTIAL_SUFFIX, ".", inside) as scratch:
        draft = Path(scratch, "run")
        _write_tables(results, draft)
        for prediction in results.predictions:
            _write_prediction(prediction, draft / "predictions", synthetic=results.synthetic)
        write_report(results, draft)
        numbered = (out.with_name(f"{out.name}-{number}") for number in itertools.count(2))
        results.folder = next(f for f in itertools.chain([out], numbered) if _moved(draft, f))


def _taken(out: Path) -> bool:
    return out.is_file() or any(not file.name.startswith(".") for file in out.glob("*"))


def _moved(draft: Path, folder: Path) -> bool:
    """Move the draft to `folder` if that is free, and return whether it was."""
    if _taken(folder):
        return False
    if not folder.exists():
        draft.rename(folder)
        return True
    # The folder may be a mount point or someone's working directory: fill it, results last.
    for file in sorted(draft.iterdir(), key=lambda file: file.name == "results.json"):
        file.rename(folder / file.name)
    return True


def _write_tables(results: Results, folder: Path) -> None:
    text = json.dumps(results.as_json(), indent=1, ensure_ascii=False, default=_as_json)
    write_text(folder / "results.json", f"{text}\n")
    if results.recipe:
        heading = "# The speech of the demo corpus is synthetic.\n" if results.synthetic else ""
        write_text(folder / "recipe.yaml", heading + dump_yaml(results.recipe))
    speech = {"speech": "synthetic"} if results.synthetic else {}
    rows = [line for row in (*results.rows, *results.baselines) for line in _lines(row)]
    _write_records(folder / "results.csv", [line | speech for line in rows])
    utterances = [
        {"utterance": each.utterance.id, "speaker": each.utterance.speaker or ""}
        | each.metrics
        | {"notes": " ".join(each.tier.notes)}
        | speech
        for each in results.predictions
    ]
    _write_records(folder / "utterances.csv", utterances)


def _lines(row: Row) -> Iterator[dict[str, Any]]:
    """Yield a row's lines of results.csv: the whole test part, then each condition."""
    for condition, scores in {"": row, **row.conditions}.items():
        line: dict[str, Any] = {"variant": row.variant, "baseline_of": row.baseline_of or ""}
        line |= {"condition": condition} if row.conditions else {}
        for name, value in scores.metrics.items():
            low, high = scores.intervals.get(name, ("", ""))
            line |= {name: value, f"{name}_low": low, f"{name}_high": high}
        published = {} if condition else row.published
        yield line | {f"{name}_published": value for name, value in published.items()}


def _write_records(path: Path, records: list[dict[str, Any]]) -> None:
    header = list(dict.fromkeys(name for record in records for name in record))
    write_csv(path, header, ([record.get(name, "") for name in header] for record in records))


def _write_prediction(prediction: Prediction, folder: Path, *, synthetic: bool) -> None:
    utterance = prediction.utterance
    name = "predicted (synthetic speech)" if synthetic else "predicted"
    tiers = [utterance.tier, replace(prediction.tier, name=name)]
    write_labels(folder / f"{utterance.id}.TextGrid", tiers)
    if not is_whole_file(utterance.audio):  # made by a corpus step, so there is no other copy
        write_audio(folder / f"{utterance.id}.wav", utterance.audio)


def _as_json(value: Any) -> Any:
    """Return a value that JSON can hold. Plugins may leave NumPy's types in their summaries."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
