"""Who speaks in each recording: by a manifest, by a pattern of names, or by folder."""

from collections.abc import Sequence
from pathlib import Path

from phonekit.corpus.layout import NameIndex, folder_speaker, without_audio_suffix
from phonekit.corpus.patterns import name_fields
from phonekit.corpus.settings import CorpusSettings
from phonekit.files.labels import open_text
from phonekit.files.tables import column_name, rows_from, unguarded

MANIFEST = "speakers.csv"
FILE_COLUMNS = ("file", "filename", "file name", "path", "audio", "recording", "utterance")
_SPEAKER_COLUMNS = ("speaker", "speaker id", "spk", "talker", "participant", "client id")


def find_speakers(
    folder: Path, ids: Sequence[str], settings: CorpusSettings
) -> dict[str, str | None]:
    """Each id's speaker, or None where nothing tells."""
    manifest, listed = settings.speakers or folder / MANIFEST, {}
    if settings.speakers or manifest.is_file():
        listed = _from_manifest(manifest, NameIndex(ids), required=bool(settings.speakers))
    return {each: listed.get(each) or _from_path(each, settings.names) for each in ids}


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
        name, speaker = (unguarded(by_column.get(column, "").strip()) for column in columns)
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
