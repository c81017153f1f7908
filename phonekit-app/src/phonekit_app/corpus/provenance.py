"""Which of a corpus's label files are phonekit's own output, that nobody has corrected."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from phonekit import PhonekitError
from phonekit_app.corpus.found import L, Labelled
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.journal import Journal


def without_our_output(folder: Path, recordings: Sequence[L]) -> tuple[list[L], list[str]]:
    """Return the recordings without the label files that are as phonekit wrote them, and a note.

    Those are kept if there are no others, since they must then be what is meant.
    """

    @cache
    def journals(below: Path) -> list[Journal]:
        above = [] if below in (folder.absolute(), below.parent) else journals(below.parent)
        return [*above, *filter(None, [Journal(below)])]

    def is_ours(file: Path) -> bool:
        return any(j.key_of(file.relative_to(j.folder).as_posix()) for j in journals(file.parent))

    ours = {file for each in recordings for file in each.labels if is_ours(file)}
    if not ours:
        return list(recordings), []
    kept = [replace(e, labels=tuple(f for f in e.labels if f not in ours)) for e in recordings]
    if any(map(_has_times, kept)):
        return kept, [f"Files left out for being phonekit's uncorrected output: {len(ours):,}."]
    return list(recordings), ["The labels are model-labelled: phonekit's uncorrected output."]


def _has_times(found: Labelled) -> bool:
    try:
        return bool(read_tiers(found, None))
    except PhonekitError:  # labels, though they need their audio or a repair
        return True
