"""Who speaks in each recording: by a table, by a pattern of names, by the layout or by folder."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from phonekit import PhonekitError, normalised
from phonekit_app.corpus.found import L
from phonekit_app.corpus.names import SESSION, Key, NameIndex, key_of, name_fields
from phonekit_app.formats.csv_file import FILE_COLUMNS, column_name, rows_from, unguarded
from phonekit_app.formats.labels import open_text
from phonekit_app.formats.suffixes import without_media_suffix

_SPEAKER_COLUMNS = ("speaker", "speaker id", "spk", "talker", "participant", "client id")
_SPLIT = re.compile(
    r"(train(ing)?|test(ing)?|dev|development|val|valid|validation|eval)([ _-]?(set|data))?",
    re.IGNORECASE,
)
_SPEAKER = re.compile(
    r"(speaker|spkr?|talker|subj(ect)?|participant|informant)([ _-]?\d|[ _-]\w)\w*",
    re.IGNORECASE,
)
_SITTING = re.compile(r"(?<=.)[ _-](sess(ion)?|day|week|visit|take|part)[ _-]?\d+$", re.IGNORECASE)
_NUMBERED = re.compile(r"\D{0,3}\d+|.")
_FEW_SESSIONS = 4
_SAY_WHICH = 'Say which with corpus.names, as in "{speaker}/*/*" or "{speaker}/*".'


def with_speakers(
    folder: Path,
    recordings: Sequence[L],
    table: Path | None = None,
    pattern: str | None = None,
    *,
    for_split: bool = False,
) -> tuple[list[L], list[str]]:
    """Return the recordings with their speakers, where anything tells, and notes on any doubt.

    Args:
        folder: The corpus.
        recordings: All of its recordings.
        table: A file with the columns `file` and `speaker`; by default the folder's speakers.csv.
        pattern: The setting `corpus.names`.
        for_split: Whether to refuse folders by which no split can keep speakers apart.
    """
    listed = _from_table(table or folder / "speakers.csv", recordings, required=bool(table))
    speakers: dict[str, str | None] = {}
    for each in recordings:
        fields = name_fields(each.id, pattern)
        speaker = listed.get(each.id) or fields.get("speaker") or each.speaker
        if speaker or (fields and "/" in (pattern or "")):  # it has said what the folders mean
            speakers[each.id] = speaker
    paths = {
        each.id: tuple(part for part in key_of(each.id)[:-1] if not _SPLIT.fullmatch(part))
        for each in recordings
        if each.id not in speakers
    }
    by_path, notes = _from_folders(set(paths.values()) - {()})
    if for_split and notes and not by_path:
        raise PhonekitError(f"{folder}: {notes[0]}")
    speakers |= {name: by_path.get(path) for name, path in paths.items()}
    return [replace(each, speaker=speakers[each.id]) for each in recordings], notes


def _from_folders(paths: Collection[Key]) -> tuple[dict[Key, str], list[str]]:
    """Return a speaker for each path of folders, such that no voice has two names.

    Where several levels could be the speaker's, paths that share a name at any of them are one.
    """
    bare = {path: tuple(_SITTING.sub("", folder) for folder in path) for path in sorted(paths)}
    everywhere = set.intersection(*map(set, bare.values())) if paths else set()
    levels = {path: _possible_speakers(folders, everywhere) for path, folders in bare.items()}
    outer = {path: names[0] for path, names in levels.items()}
    doubtful = next((names for names in levels.values() if len(names) > 1), None)
    if doubtful is None:
        return outer, []
    groups: dict[str, set[str]] = {}
    for names in levels.values():
        joined = set(names).union(*(groups.get(name, ()) for name in names))
        groups |= dict.fromkeys(joined, joined)
    outers = set(outer.values())
    inners, doubt = groups.keys() - outers, f"The speaker may be {' or '.join(doubtful)}"
    if groups[doubtful[0]] != groups.keys():
        outer = {path: "+".join(sorted(groups[name] & outers)) for path, name in outer.items()}
    elif not all(map(_NUMBERED.fullmatch, outers)) and not (
        all(map(_NUMBERED.fullmatch, inners)) and len(inners) <= max(len(outers), _FEW_SESSIONS)
    ):
        return {}, [f"{doubt}, and no split by one keeps the other apart. {_SAY_WHICH}"]
    return outer, [f"{doubt}, so the outer folders count as speakers. {_SAY_WHICH}"]


def _possible_speakers(path: Key, everywhere: set[str]) -> list[str]:
    """Return the folders of a path that may name its speaker, the outermost first."""
    people = [folder for folder in path if not SESSION.fullmatch(folder)]
    own = [folder for folder in people if folder not in everywhere]
    return list(filter(_SPEAKER.fullmatch, own)) or own or people[-1:] or [path[0]]


def _from_table(path: Path, recordings: Sequence[L], *, required: bool) -> dict[str, str]:
    if not (required or path.is_file()):
        return {}
    file, index = open_text(path), NameIndex(each.id for each in recordings)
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
        ids = index.find(without_media_suffix(name))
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
