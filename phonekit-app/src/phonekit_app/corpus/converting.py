"""What `phonekit convert` does: label files to another format, or a folder to one table."""

import filecmp
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from phonekit import PhonekitError, Problem, Tier, normalised
from phonekit.host import replacing
from phonekit_app.corpus.discovery import Labelled
from phonekit_app.corpus.label_sets import find_labels, without_versions
from phonekit_app.corpus.loading import counted
from phonekit_app.corpus.reading import read_each
from phonekit_app.corpus.reference import folded
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.corpus.speakers import with_speakers
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.csv_file import write_csv
from phonekit_app.formats.labels import label_text
from phonekit_app.formats.registered import writer_of
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.table import HEADER, Table, table_rows
from phonekit_app.formats.tier_names import holds, select_tier


@dataclass
class Converted:
    recordings: int = 0
    failed: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Read:
    tiers: list[Tier]
    chosen: list[Tier]
    rate: int | None
    repairs: Repairs
    notes: list[str]


def convert(
    source: Path, out: Path, settings: CorpusSettings, *, to: str | None, rate: int | None
) -> Converted:
    """Write one file or, with `to`, a folder of files with that suffix."""
    if to is None and (out.is_dir() or not out.suffix):
        to = "TextGrid"
    sample = out if to is None else out / f"NAME.{to.lstrip('.')}"
    writer, tidy = writer_of(sample), source.is_dir()
    labelled, failed = find_labels(source, rate)
    labelled, notes = without_versions(labelled)
    jobs = with_speakers(source, labelled, settings)
    read = partial(_read, settings, rate, sample, tidy and isinstance(writer, Table))
    done = [each for each in read_each(read, jobs, failed) if each[2].tiers]
    if not done or (failed and not tidy and len(jobs) == 1):
        reason = "\n".join(map(str, failed[:3]))
        raise PhonekitError(reason or f"{source} holds no times: no labels in it have any.")
    result = Converted(len(done), failed, notes + _notes([each for _, _, each in done]))
    if to is not None:
        for found, _, each in done:
            try:
                _write(_below(out, found.id + sample.suffix), {found.id: each.chosen}, each.rate)
            except PhonekitError as error:
                result.recordings -= 1
                result.failed.append(Problem(found.label_file, str(error)))
    elif isinstance(writer, Table):
        rows = (table_rows(found.id, who, each.chosen, each.tiers) for found, who, each in done)
        with _new_file(out) as draft:
            write_csv(draft, HEADER, (row for each in rows for row in each))
    else:
        _write(out, {found.id: each.chosen for found, _, each in done}, done[0][2].rate)
    return result


def _read(
    settings: CorpusSettings, rate: int | None, out: Path, for_analysis: bool, found: Labelled
) -> _Read:
    repairs, notes, audio = Repairs(), [], None
    if found.audio is not None and (found.labels or found.listings):
        try:
            audio = AudioFile(found.audio, channel=1)
        except PhonekitError as error:
            notes.append(f"Labels were read without their audio: {error}")
    chosen = tiers = read_tiers(found, audio, rate=rate, repairs=repairs)
    if tiers and (settings.tier or not writer_of(out).many_tiers):
        wants_words = out.suffix.lower() == ".wrd" and any(holds(t, "words") for t in tiers)
        wanted = settings.tier or ("words" if wants_words else None)
        chosen = [select_tier(tiers, wanted, file=found.label_file)]
        if not settings.tier and (len(tiers) > 1 or holds(chosen[0], "words") != wants_words):
            notes.append(f"A {out.suffix} file holds one tier: {chosen[0].name!r} was taken.")
    if not writer_of(out).many_tiers and any(len(t) > 1 and not any(t.labels) for t in chosen):
        notes.append(f"A {out.suffix} file needs labels: those of {chosen[0].name!r} became 'sil'.")
    notes += [note for tier in chosen for note in tier.notes]
    if for_analysis or settings.label_map:
        tiers, chosen = ([_normalised(tier) for tier in each] for each in (tiers, chosen))
        mapped = [len(chosen) == 1 or not holds(tier, "words") for tier in chosen]
        chosen = [
            folded(tier, settings.label_map) if yes else tier
            for tier, yes in zip(chosen, mapped, strict=True)
        ]
    return _Read(tiers, chosen, rate if audio is None else audio.rate, repairs, notes)


def _normalised(tier: Tier) -> Tier:
    return replace(tier, labels=tuple(map(normalised, tier.labels)))


def _notes(read: list[_Read]) -> list[str]:
    repairs = Repairs()
    for each in read:
        repairs.update(each.repairs)
    notes = list(dict.fromkeys(note for each in read for note in each.notes))
    return [*notes, f"Labels repaired: {counted(repairs)}."] if repairs else notes


def _below(folder: Path, name: str) -> Path:
    """A name from inside a file may be a path from anywhere. It stays in the folder."""
    parts = name.replace("\\", "/").replace(":", "").replace("\0", "").split("/")
    return folder.joinpath(*(part for part in parts if part not in ("..", "*")))


def _write(path: Path, recordings: dict[str, list[Tier]], rate: int | None) -> None:
    text = label_text(recordings, path, rate=rate)
    with _new_file(path) as draft:
        draft.write_bytes(text.encode(errors="backslashreplace"))


@contextmanager
def _new_file(path: Path) -> Iterator[Path]:
    """Like `replacing`, but a file that is there may be replaced only by the same content."""
    with replacing(path) as draft:
        yield draft
        if path.exists() and not filecmp.cmp(draft, path, shallow=False):
            raise PhonekitError(f"{path} exists and is left alone. Move it, or give another name.")
