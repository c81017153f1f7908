"""The tiers of one recording, from all of its label files."""

from contextlib import suppress

from phonekit import Recording, Tier, UntimedError
from phonekit_app.corpus.discovery import Labelled
from phonekit_app.formats.labels import read_labels
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.tier_names import same_intervals


def read_tiers(
    found: Labelled,
    audio: Recording | None,
    *,
    rate: int | None = None,
    repairs: Repairs | None = None,
) -> list[Tier]:
    """The tiers of its own files or, failing those, what files of many recordings list for it.

    Transcripts are passed over, and so is a tier that an earlier file has too. The arguments are
    those of `read_labels`.
    """
    repairs = Repairs() if repairs is None else repairs
    tiers: list[Tier] = []
    for path in found.labels:
        with suppress(UntimedError):
            read = read_labels(path, audio=audio, rate=rate, repairs=repairs)
            tiers += [tier for tier in read if not any(_is_copy(tier, each) for each in tiers)]
    return tiers or [tier for listing in found.listings for tier in listing.tiers(audio, repairs)]


def _is_copy(tier: Tier, other: Tier) -> bool:
    alike = (tier.name, len(tier.boundaries)) == (other.name, len(other.boundaries))
    return alike and same_intervals(tier, other)
