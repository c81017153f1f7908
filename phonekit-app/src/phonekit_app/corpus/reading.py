"""Reading many recordings, so that one bad file stops nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from phonekit import PhonekitError, Problem
from phonekit.parallel import attempt
from phonekit_app.corpus.discovery import Labelled

_BYTES_PER_SECOND = 32_000  # near enough to share out the work

L = TypeVar("L", bound=Labelled)
R = TypeVar("R")


def read_each(
    read: Callable[[L], R], jobs: Sequence[tuple[L, str | None]], failed: list[Problem]
) -> list[tuple[L, str | None, R]]:
    """Each recording with its speaker and what `read` makes of it. Failures join `failed`."""
    recordings = [found for found, _ in jobs]
    seconds = [rough_seconds(found.audio) for found in recordings]
    outcomes = dict(attempt(read, recordings, seconds=seconds, title="Reading"))
    done = []
    for index, (found, speaker) in enumerate(jobs):
        if isinstance(outcome := outcomes[index], PhonekitError):
            failed.append(_problem(found, str(outcome)))
        else:
            done.append((found, speaker, outcome))
    return done


def rough_seconds(audio: Path | None) -> float:
    """A guess at a recording's length that does not open it."""
    return audio.stat().st_size / _BYTES_PER_SECOND if audio and audio.is_file() else 1.0


def _problem(found: Labelled, reason: str) -> Problem:
    """Under the file that the message names."""
    files = [found.audio, *found.labels, *(listing.path for listing in found.listings)]
    named = (str(file) for file in files if file and reason.startswith(str(file)))
    return Problem(max(named, key=len, default=found.label_file), reason)
