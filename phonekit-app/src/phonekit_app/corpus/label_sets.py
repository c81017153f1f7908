"""The labels in a file or folder, for the commands that can do without the audio."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from phonekit import PhonekitError, Problem
from phonekit_app.corpus.discovery import Labelled, recordings_named, survey
from phonekit_app.corpus.layout import AUDIO_SUFFIXES
from phonekit_app.corpus.loading import some
from phonekit_app.formats.labels import read_listings


def find_labels(path: Path, rate: int | None) -> tuple[list[Labelled], list[Problem]]:
    """Each recording that a label file or a folder describes, with its audio if that is at hand."""
    if path.is_dir():
        contents = survey(path)
        everything = [*contents.recordings, *contents.strays]
        return sorted(everything, key=lambda each: each.id), contents.problems
    if path.name.lower().endswith(AUDIO_SUFFIXES):
        raise PhonekitError(f"{path} is audio. Give its label file, or the folder of both.")
    for found in recordings_named(path.parent, [path.name]):
        if path in found.labels:
            return [replace(found, labels=(path,))], []
    listings = read_listings(path, rate=rate)
    beside = recordings_named(path.parent, (each.name for each in listings))
    audio = {found.id: found.audio for found in beside}
    return [Labelled(each.name, audio.get(each.name), (), (each,)) for each in listings], []


def without_versions(labelled: Sequence[Labelled]) -> tuple[list[Labelled], list[str]]:
    """Without labels such as `out/anna/a`, where `anna/a` has audio and labels, and with a note.

    They are a tool's output or an export, and would count the recording twice.
    """
    own = {each.id for each in labelled if each.audio and (each.labels or each.listings)}

    def is_version(each: Labelled) -> bool:
        parts = each.id.split("/")
        endings = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return each.audio is None and not own.isdisjoint(endings)

    versions = [each.id for each in labelled if is_version(each)]
    note = f"Left out as second versions of recordings' labels: {some(versions)}."
    return [each for each in labelled if not is_version(each)], [note] * bool(versions)
