"""Who speaks in each recording: by a manifest, by a pattern of names, or by folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from phonekit import PhonekitError, normalised
from phonekit_app.corpus.discovery import Labelled
from phonekit_app.corpus.layout import NameIndex, folder_speaker, without_audio_suffix
from phonekit_app.corpus.patterns import name_fields
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.formats.csv_file import FILE_COLUMNS, column_name, rows_from, unguarded
from phonekit_app.formats.labels import open_text

MANIFEST = "speakers.csv"
_SPEAKER_COLUMNS = ("speaker", "speaker id", "spk", "talker", "participant", "client id")

L = TypeVar("L", bound=Labelled)


def with_speakers(
    folder: Path, recordings: Sequence[L], settings: CorpusSettings
) -> list[tuple[L, str | None]]:
    """The recordings that the settings select, each with its speaker if anything tells."""
    ids = [each.id for each in recordings]
    manifest, listed = settings.speakers or folder / MANIFEST, {}
    if settings.speakers or manifest.is_file():
        listed = _from_manifest(manifest, NameIndex(ids), required=bool(settings.speakers))
    spoken = (
        (each, listed.get(each.id) or _from_path(each.id, settings.names)) for each in recordings
    )
    chosen = [(each, speaker) for each, speaker in spoken if settings.selects(each.id, speaker)]
    if ids and not chosen:
        raise PhonekitError(
            f"corpus.include and corpus.exclude leave none of the recordings in {folder}, "
            f"whose names are like {ids[0]!r}. Change the patterns."
        )
    return chosen


def _from_path(utterance_id: str, pattern: str | None) -> str | None:
    fields = name_fields(utterance_id, pattern)
    if "speaker" in fields or (fields and "/" in (pattern or "")):
        return fields.get("speaker")  # the pattern has said what the folders mean
    return folder_speaker(utterance_id)


def _from_manifest(path: Path, index: NameIndex, *, required: bool) -> dict[str, str]:
    file = open_text(path)
    rows = rows_from(file, lambda cells: None not in _columns(cells))
    if rows is None:
        if required:
            raise file.error("A table of speakers needs the columns `file` and `speaker`.")
        return {}
    columns = _columns(next(rows)[1])
    speakers: dict[str, str] = {}
    for line, cells in rows:
        by_column = dict[int | None, str](enumerate(cells))
        name, speaker = (unguarded(normalised(by_column.get(column, ""))) for column in columns)
        ids = index.find(without_audio_suffix(name))
        if len(ids) > 1:
            raise file.error(f"{name!r} may be {ids[0]} or {ids[1]}. Add its folder.", line)
        if ids and speaker and speakers.setdefault(ids[0], speaker) != speaker:
            raise file.error(f"{name!r} already has the speaker {speakers[ids[0]]!r}.", line)
    if required and not speakers:
        raise file.error("It names no file of this corpus. Give paths below the corpus's folder.")
    return speakers


def _columns(cells: list[str]) -> list[int | None]:
    names = [column_name(cell) for cell in cells]
    return [
        next((names.index(name) for name in wanted if name in names), None)
        for wanted in ((*FILE_COLUMNS, "id"), _SPEAKER_COLUMNS)
    ]
