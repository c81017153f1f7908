"""A run's folder, read back as `Results`."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from phonekit import PhonekitError, Prediction, Results, Utterance
from phonekit.host import plain, read_yaml
from phonekit_app.corpus.predictions import Unheard
from phonekit_app.formats.csv_file import unguarded
from phonekit_app.formats.labels import open_text, read_labels
from phonekit_app.report.results_json import results_of
from phonekit_app.report.run_folder import SAMPLES_FILE, sampled_scores


def load_results(folder: Path, *, predictions: bool = True) -> Results:
    """Return the results in a run's folder. See `phonekit.load_results`."""
    folder = folder.parent if folder.name == "results.json" else folder
    if not (folder / "results.json").is_file():
        raise PhonekitError(f"{folder} has no results.json. Give the folder of a finished run.")
    try:
        results = results_of(open_text(folder / "results.json").text, folder)
        if (folder / SAMPLES_FILE).is_file():
            with np.load(folder / SAMPLES_FILE) as saved:
                for name, scores in sampled_scores(results).items():
                    scores.samples = dict(zip(scores.intervals, saved[name], strict=True))
        if predictions:
            results.predictions = list(_predictions(folder))
    except (AttributeError, BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise PhonekitError(f"The results in {folder} are damaged ({error!r}).") from error
    if (folder / "recipe.yaml").is_file():
        results.recipe = plain(read_yaml(folder / "recipe.yaml"))
    return results


def _predictions(folder: Path) -> Iterator[Prediction]:
    lines = open_text(folder / "utterances.csv").text.splitlines(keepends=True)
    for record in csv.DictReader(lines):
        name, speaker, notes = (unguarded(record.pop(k)) for k in ("utterance", "speaker", "notes"))
        record.pop("speech", None)
        *_, reference, predicted = read_labels(folder / "predictions" / f"{name}.TextGrid")
        yield Prediction(
            Utterance(name, speaker or None, Unheard(reference.end), reference),
            replace(predicted, notes=(notes,) if notes else ()),
            {metric: float(value) for metric, value in record.items()},
        )
