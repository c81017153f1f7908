"""Telling a corpus's own labels from phonekit's output that lies among them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from phonekit import PhonekitError
from phonekit_app.corpus.discovery import Labelled
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.journal import Journal

L = TypeVar("L", bound=Labelled)


def without_our_output(folder: Path, recordings: Sequence[L]) -> tuple[list[L], list[str]]:
    """The recordings without the TextGrids that phonekit wrote and nobody has corrected.

    Those are kept if there are no others, since they must then be what is meant. A note says which.
    """

    @cache
    def journals(below: Path) -> list[Journal]:
        above = [] if below in (folder, below.parent) else journals(below.parent)
        return [*above, *filter(None, [Journal(below)])]

    ours = {
        file
        for each in recordings
        for file in each.labels
        for journal in journals(file.parent)
        if journal.key_of(file.relative_to(journal.folder).as_posix())
    }
    if not ours:
        return list(recordings), []
    kept = [replace(e, labels=tuple(f for f in e.labels if f not in ours)) for e in recordings]
    if any(map(_has_times, kept)):
        return kept, [f"TextGrids left out for being phonekit's uncorrected output: {len(ours):,}."]
    return list(recordings), ["The labels are model-labelled: phonekit's uncorrected output."]


def _has_times(found: Labelled) -> bool:
    try:
        return bool(read_tiers(found, None))
    except PhonekitError:  # labels, though they need their audio or a repair
        return True
