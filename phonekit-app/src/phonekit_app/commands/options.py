"""The parameters that several commands share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from annotated_types import Ge

from phonekit_app.commands.signature import Usage

Recordings = Annotated[Sequence[Path], Usage("PATH"), "Audio or video files, or folders of them."]
"""The type of a command's `paths`, which `find_recordings` takes."""
OutFolder = Annotated[Path, Usage("DIR"), "Where the new files go."]
RecipeName = Annotated[str, Usage("RECIPE"), "A file or a bundled name."]
Corpus = Annotated[
    Path | None, Usage("DIR"), "Recordings with their labels. By default the recipe's."
]
Overrides = Annotated[
    Sequence[Mapping[str, Any]], Usage("KEY=VALUE", ("--set",)), "Override a setting, by its path."
]
TierName = Annotated[str | None, Usage("TIER"), "A tier's name, or its number from 1."]
Channel = Annotated[int | None, Ge(1), "One channel, from 1. By default their mix."]
Rate = Annotated[
    int | None, Ge(1), Usage("HZ"), "For times in samples. By default the audio's rate."
]
Language = Annotated[
    str | None,
    Usage("CODE"),
    "The text's language, as en, ita or Turkish. By default English if it is, else by its letters.",
]
Dictionary = Annotated[Path | None, Usage("FILE"), "Your pronunciations, which win over ours."]
Rules = Annotated[Path | None, Usage("FILE"), "Your table from letters to phones."]
Format = Annotated[str, Usage("FORMAT"), "TextGrid, eaf, ctm, csv, json, srt or vtt."]
Jobs = Annotated[int | None, Ge(1), "CPUs to use. By default all."]
Scheduler = Annotated[str | None, Usage("ADDRESS"), "Run on this Dask scheduler's workers."]
Progress = Annotated[bool, "Show progress bars, as the command line always does."]


def with_corpus(overrides: Overrides, **keys: object) -> list[Mapping[str, Any]]:
    """Return the overrides, followed by those options that stand for keys of `corpus`."""
    given = {f"corpus.{key}": str(value) for key, value in keys.items() if value is not None}
    return [*overrides, given] if given else [*overrides]
