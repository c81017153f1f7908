"""The tiers of one recording, from all of its label files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from phonekit import UNNAMED, Recording, Tier, UntimedError
from phonekit_app.corpus.found import Labelled
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.labels import Listing, read_labels
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.table import Table
from phonekit_app.formats.tier_names import same_intervals, select_tier

_COPYING_SECONDS = 60.0
"""Files whose dates are this close may have been copied together, in any order."""


def read_tiers(
    found: Labelled,
    audio: Recording | None,
    *,
    rate: int | None = None,
    repairs: Repairs | None = None,
) -> list[Tier]:
    """Return the tiers of a recording's own files, or else of the files of many recordings.

    Transcripts are passed over, and so is a tier that an earlier file has too. The arguments are
    those of `read_labels`.
    """
    repairs = Repairs() if repairs is None else repairs
    tiers: list[Tier] = []
    for path in found.labels:
        with suppress(UntimedError):
            read = read_labels(path, audio=audio, rate=rate, repairs=repairs)
            new = [tier for tier in read if not any(_is_copy(tier, each) for each in tiers)]
            for listing in found.listings:
                new = [_corrected(tier, path, listing, audio) for tier in new]
            tiers += new
    return tiers or [tier for listing in found.listings for tier in listing.tiers(audio, repairs)]


def chosen_tier(tiers: Sequence[Tier], wanted: str | None, *, file: str | Path) -> Tier:
    """Return the tier that `select_tier` does, but an empty `phones` gives way to `phones-2`."""
    tier = select_tier(tiers, wanted, file=file)
    if any(map(str.strip, tier.labels)) or (wanted or "").isdecimal():
        return tier
    numbered = re.compile(rf"{re.escape(tier.name)}-\d+")
    filled = [each for each in tiers if numbered.fullmatch(each.name) and any(each.labels)]
    return replace(filled[-1], name=tier.name) if filled else tier


def _corrected(tier: Tier, path: Path, listing: Listing, audio: Recording | None) -> Tier:
    """Return a file's tier, or the other version of it in a table, with a note that says which.

    People correct tables. A CTM or an MLF is a tool's output, and never replaces a file's own.
    """
    names = (listing.path.stem if each.name == UNNAMED else each.name for each in listing.raw)
    same = [n for n, name in enumerate(names) if name.casefold() == tier.name.casefold()]
    if not same or _is_our_export(listing.path, changed := listing.path.stat().st_mtime):
        return tier
    newer = changed > path.stat().st_mtime - _COPYING_SECONDS
    wins = newer and isinstance(listing.format, Table)
    other = listing.tiers(audio, Repairs())[same[0]] if wins else listing.raw[same[0]]
    if same_intervals(tier, other):
        return tier
    used = f"it is used as a correction of the {path.suffix} files" if wins else "those are used"
    note = f"Where {listing.path} differs from the recordings' own files, {used}."
    return replace(other if wins else tier, name=tier.name, notes=(*tier.notes, note))


@lru_cache(maxsize=16)
def _is_our_export(path: Path, changed: float) -> bool:
    """Return whether a table is as `convert` wrote it. `changed` keeps the answer fresh."""
    return Journal(path.parent).key_of(path.name) is not None


def _is_copy(tier: Tier, other: Tier) -> bool:
    alike = (tier.name, len(tier.boundaries)) == (other.name, len(other.boundaries))
    return alike and same_intervals(tier, other)
