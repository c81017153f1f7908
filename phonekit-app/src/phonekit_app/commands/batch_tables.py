"""The tables beside a batch's outputs: what failed, what to check, and doubtful boundaries."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from phonekit import Problem
from phonekit.host import file_digest
from phonekit_app.formats.csv_file import write_csv
from phonekit_app.formats.journal import Journal


def write_problems(journal: Journal, failed: Sequence[Problem]) -> Path | None:
    """Write the files that failed and those with notes, and return the table's path if any do."""
    rows = [("failed", problem.file, problem.reason) for problem in failed]
    for name, notes in sorted(journal.facts("notes")):
        rows += [("check", name, note) for note in notes]
    return _write(journal, "problems", ("status", "file", "reason"), rows or None)


def write_boundaries(journal: Journal) -> Path | None:
    """Write every boundary that has a confidence, the most doubtful first, and return the path."""
    rated = {name: np.array(pairs) for name, pairs in journal.facts("boundaries")}
    if not rated:
        return None
    names = sorted(rated)
    owners = np.repeat(np.arange(len(names)), [len(rated[name]) for name in names])
    times, confidences = np.concatenate([rated.pop(name) for name in names]).T
    order = np.argsort(confidences, kind="stable")
    rows = ((names[owners[i]], times.item(i), confidences.item(i)) for i in order)
    return _write(journal, "boundaries", ("file", "time", "confidence"), rows)


def _write(
    journal: Journal, stem: str, header: Sequence[str], rows: Iterable[Sequence[object]] | None
) -> Path | None:
    """Replace or remove our own table. One that someone has edited stays, with ours beside it."""
    names = itertools.chain([f"{stem}.csv"], (f"{stem}-{n}.csv" for n in itertools.count(2)))
    name = next(n for n in names if journal.key_of(n) or not (journal.folder / n).exists())
    path = journal.folder / name
    if rows is None:
        path.unlink(missing_ok=True)
        return None
    write_csv(path, header, rows)
    journal.record(name, stem, file_digest(path))
    return path
