"""Which of a corpus's label files are phonekit's own output, that nobody has corrected."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from phonekit import PhonekitError
from phonekit_app.corpus.found import L, Labelled
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.journal import Journal


def our_files(files: Iterable[Path]) -> set[Path]:
    """Return those of some absolute paths that are as phonekit wrote them."""

    @cache
    def journals(folder: Path) -> list[Journal]:
        above = [] if folder == folder.parent else journals(folder.parent)
        return [*above, *filter(None, [Journal(folder)])]

    def is_ours(file: Path) -> bool:
        return any(j.key_of(file.relative_to(j.folder).as_posix()) for j in journals(file.parent))

    return set(filter(is_ours, set(files)))


def without_files(found: L, files: set[Path]) -> L:
    """Return a recording without the labels that come from some files."""
    labels = tuple(file for file in found.labels if file not in files)
    listings = tuple(listing for listing in found.listings if listing.path not in files)
    return replace(found, labels=labels, listings=listings)


def without_our_output(recordings: Sequence[L]) -> tuple[list[L], list[str]]:
    """Return the recordings without the label files that are as phonekit wrote them, and a note.

    Those are kept if there are no others, since they must then be what is meant.
    """
    ours = our_files(file for each in recordings for file in each.labels)
    if not ours:
        return list(recordings), []
    kept = [without_files(each, ours) for each in recordings]
    if any(map(_has_times, kept)):
        return kept, [f"Files left out for being phonekit's uncorrected output: {len(ours):,}."]
    return list(recordings), ["The labels are model-labelled: phonekit's uncorrected output."]


def _has_times(found: Labelled) -> bool:
    try:
        return bool(read_tiers(found, None))
    except PhonekitError:  # labels, though they need their audio or a repair
        return True
