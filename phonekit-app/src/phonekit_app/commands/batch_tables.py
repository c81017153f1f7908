"""The tables beside a batch's outputs: what failed, and what to check first."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from phonekit import Problem
from phonekit.host import file_digest
from phonekit_app.formats.csv_file import write_csv
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.output_folder import Output

_RECORDINGS = ("file", "fit", "problem", "suspect", "time", "until", "speaker", "flags", "audio")
_PROBLEMS = {"noisy": "audio"}  # every other kind of flag blames the transcript


def write_problems(
    journal: Journal, outputs: Sequence[Output], failed: Sequence[Problem]
) -> Path | None:
    """Write the files that failed and those with notes, and return the table's path if any do."""
    rows = [("failed", problem.file, problem.reason) for problem in failed]
    rows += [("check", output.name, note) for output in outputs for note in output.notes]
    return _write(journal, "problems", ("status", "file", "reason"), rows or None)


def write_boundaries(journal: Journal, outputs: Sequence[Output]) -> Path | None:
    """Write every boundary that has a confidence, the most doubtful first, and return the path."""
    names, rated = [], []
    for output in outputs:
        tiers = output.tiers()
        above = {tier.parent for tier in tiers}
        for tier in tiers:
            if tier.confidences is not None and len(tier.confidences) and tier not in above:
                names.append(output.name)
                rated.append(np.column_stack([tier.boundaries.round(6), tier.confidences.round(4)]))
    if not rated:
        return None
    owners = np.repeat(np.arange(len(names)), [len(each) for each in rated])
    times, confidences = np.concatenate(rated).T
    order = np.argsort(confidences, kind="stable")
    rows = ((names[owners[i]], times.item(i), confidences.item(i)) for i in order)
    return _write(journal, "boundaries", ("file", "time", "confidence"), rows)


def write_recordings(journal: Journal, outputs: Sequence[Output]) -> Path | None:
    """Write the aligned recordings with their suspects, the worst fit first; return the path."""
    rows = []
    for output in sorted((o for o in outputs if o.fit is not None), key=lambda o: o.fit or 0):
        start, end, kind, text, speaker = next(iter(output.flags), output.weakest) or [""] * 5
        problem = f"{_PROBLEMS.get(str(kind), 'transcript')}: {kind}" if kind else ""
        suspect = (problem, text, start, end, speaker)
        rows.append((output.name, output.fit, *suspect, len(output.flags), str(output.audio)))
    return _write(journal, "recordings", _RECORDINGS, rows or None)


def own_name(journal: Journal, stem: str, suffix: str) -> str:
    """Return the name for one of our lists. One that the user has edited stays, beside ours."""
    names = itertools.chain([stem + suffix], (f"{stem}-{n}{suffix}" for n in itertools.count(2)))
    return next(n for n in names if journal.key_of(n) == stem or not (journal.folder / n).exists())


def _write(
    journal: Journal, stem: str, header: Sequence[str], rows: Iterable[Sequence[object]] | None
) -> Path | None:
    path = journal.folder / own_name(journal, stem, ".csv")
    if rows is None:
        path.unlink(missing_ok=True)
        return None
    write_csv(path, header, rows)
    journal.record(path.name, stem, file_digest(path))
    return path
