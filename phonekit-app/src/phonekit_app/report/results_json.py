"""The file `results.json`: a run's scores and what they were measured on."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from phonekit import PhonekitError, Problem, Results, Row, Scores

FORMAT = 1
"""The version that is written, and the newest that is read."""

_UNSAVED = ("predictions", "system", "recipe", "folder")


def results_text(results: Results) -> str:
    """Return the text of `results.json`."""
    data = {name: value for name, value in vars(results).items() if name not in _UNSAVED}
    for name in ("rows", "baselines", "skipped"):
        data[name] = [asdict(item, dict_factory=_without_samples) for item in data[name]]
    saved = {"format": FORMAT, **data}
    return json.dumps(saved, indent=1, ensure_ascii=False, default=_plain) + "\n"


def results_of(text: str, folder: Path) -> Results:
    """Return the results in the text of a `results.json` that lies in `folder`."""
    saved = json.loads(text)
    if (version := saved.pop("format")) > FORMAT:
        raise PhonekitError(
            f"{folder} has the results format {version}, and this phonekit reads up to "
            f"{FORMAT}. Upgrade phonekit."
        )
    for name in ("rows", "baselines"):
        saved[name] = [_row(each) for each in saved[name]]
    saved["skipped"] = [Problem(**each) for each in saved["skipped"]]
    return Results(**saved, folder=folder)


def _row(saved: dict[str, Any]) -> Row:
    conditions = {name: Scores(**_tupled(each)) for name, each in saved["conditions"].items()}
    fields: dict[str, Any] = _tupled(saved) | {"conditions": conditions}
    return Row(**fields)


def _tupled(scores: dict[str, Any]) -> dict[str, Any]:
    """Return saved scores with the tuples that JSON made lists of."""
    intervals = {name: tuple(pair) for name, pair in scores["intervals"].items()}
    gap = scores["against_best"]
    return scores | {"intervals": intervals, "against_best": gap and tuple(gap)}


def _without_samples(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if name != "samples"}


def _plain(value: Any) -> Any:
    """Return a value that JSON can hold. Plugins may leave NumPy's types in their summaries."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
