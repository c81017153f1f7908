"""A run's folder, which appears whole or not at all and never replaces another."""

import itertools
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phonekit import PhonekitError, Prediction, Results, Scores
from phonekit.host import PARTIAL_SUFFIX, dump_yaml
from phonekit_app.formats.audio import is_whole_file, write_audio
from phonekit_app.formats.csv_file import write_csv
from phonekit_app.formats.destination import check_writable, write_text
from phonekit_app.formats.labels import write_labels
from phonekit_app.report.records import records
from phonekit_app.report.results_json import results_text

SAMPLES_FILE = "samples.npz"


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
    write_text(folder / "results.json", results_text(results))
    if results.recipe:
        heading = "# The speech of the demo corpus is synthetic.\n" if results.synthetic else ""
        write_text(folder / "recipe.yaml", heading + dump_yaml(results.recipe))
    _write_records(folder / "results.csv", records(results, "rows"))
    _write_records(folder / "utterances.csv", records(results, "utterances"))
    samples: dict[str, Any] = {
        name: np.array(list(scores.samples.values()))
        for name, scores in sampled_scores(results).items()
    }
    np.savez_compressed(folder / SAMPLES_FILE, **samples)


def sampled_scores(results: Results) -> dict[str, Scores]:
    """Return the scores of each row and condition, by their array's name in the samples' file."""
    return {
        f"{number}-{column}": scores
        for number, row in enumerate(results.rows)
        for column, scores in enumerate([row, *row.conditions.values()])
    }


def _write_records(path: Path, table: list[dict[str, Any]]) -> None:
    header = list(dict.fromkeys(name for record in table for name in record))
    write_csv(path, header, ([record.get(name, "") for name in header] for record in table))


def _write_prediction(prediction: Prediction, folder: Path, *, synthetic: bool) -> None:
    utterance = prediction.utterance
    name = "predicted (synthetic speech)" if synthetic else "predicted"
    tiers = [utterance.tier, replace(prediction.tier, name=name)]
    write_labels(folder / f"{utterance.id}.TextGrid", tiers)
    if not is_whole_file(utterance.audio):  # made by a corpus step, so there is no other copy
        write_audio(folder / f"{utterance.id}.wav", utterance.audio)
