"""The tiers of one recording, from all of its label files."""

from contextlib import suppress

from phonekit.corpus.discovery import Labelled
from phonekit.data.audio import Recording
from phonekit.data.tier import Tier
from phonekit.files.labels import read_labels
from phonekit.files.repairs import Repairs
from phonekit.kinds.format import UntimedError


def read_tiers(
    found: Labelled,
    audio: Recording | None,
    *,
    rate: int | None = None,
    repairs: Repairs | None = None,
) -> list[Tier]:
    """The tiers of its own files or, failing those, what files of many recordings list for it.

    Transcripts are passed over. The arguments are those of `read_labels`.
    """
    repairs = Repairs() if repairs is None else repairs
    tiers = []
    for path in found.labels:
        with suppress(UntimedError):
            tiers += read_labels(path, audio=audio, rate=rate, repairs=repairs)
    return tiers or [tier for listing in found.listings for tier in listing.tiers(audio, repairs)]
