"""`phonekit convert`."""

import filecmp
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from phonekit import PhonekitError, Problem, Tier, counted, normalised, parallel
from phonekit.host import file_digest, replacing
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome, listed
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.discovery import find_labels, without_versions
from phonekit_app.corpus.found import Labelled, read_each
from phonekit_app.corpus.label_map import LabelMap
from phonekit_app.corpus.names import relative
from phonekit_app.corpus.notes import repairs_note
from phonekit_app.corpus.overrides import corpus_settings
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.corpus.tiers import chosen_tier, read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.csv_file import write_csv
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.labels import label_bytes
from phonekit_app.formats.registered import writer_of
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.table import HEADER, Table, table_rows
from phonekit_app.formats.tier_names import holds


@dataclass(frozen=True)
class _Read:
    """All `tiers` of one recording, and those that are `chosen` to be written."""

    tiers: list[Tier]
    chosen: list[Tier]
    rate: int | None
    repairs: Repairs
    notes: list[str]

    def mapped(self, fold: LabelMap) -> "_Read":
        """Return it with a label map applied to the one chosen tier, or to all but the words."""
        alone = len(self.chosen) == 1
        chosen = [fold(t) if alone or not holds(t, "words") else t for t in self.chosen]
        return replace(self, chosen=chosen)


@command
def convert(
    source: Annotated[Path, Usage("IN"), "A label file, or a folder."],
    out: Annotated[Path, Usage("OUT"), "A file, whose suffix is the format, or a folder."],
    *,
    to: Annotated[
        str | None, Usage("SUFFIX"), "An OUT folder's format. By default TextGrid."
    ] = None,
    tier: options.TierName = None,
    rate: options.Rate = None,
    overrides: options.Overrides = (),
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[int]:
    """Convert label files, or turn a folder of them into one CSV table.

    The value is the number of recordings.

    >>> phonekit_app.convert("a.TextGrid", "a.csv").value
    1
    """
    settings = corpus_settings(options.with_corpus(overrides, tier=tier, label_rate=rate))
    if to is None and (out.is_dir() or not out.suffix):
        to = "TextGrid"
    sample = out if to is None else out / f"NAME.{to.lstrip('.')}"
    as_table = isinstance(writer_of(sample), Table)
    labelled, failed = find_labels(source, settings.label_rate)
    labelled, notes = without_versions(labelled)
    labelled = settings.select(source, labelled)[0]
    read = partial(_read, settings, sample, as_table and source.is_dir())
    with parallel.running(jobs=jobs, progress=progress and source.is_dir()):
        done = [(found, each) for found, each in read_each(read, labelled, failed) if each.tiers]
    if not done:
        reason = "\n".join(map(str, failed[:3]))
        raise PhonekitError(reason or f"{source} holds no times: no labels in it have any.")
    fold, unmapped = settings.label_map.suited_to(each.chosen[-1] for _, each in done)
    done = [(found, each.mapped(fold)) for found, each in done]
    notes += [*unmapped, *dict.fromkeys(note for _, each in done for note in each.notes)]
    notes += repairs_note(each.repairs for _, each in done)
    count = len(done)
    if to is not None:
        for found, each in done:
            try:
                _write(out / relative(found.id + sample.suffix), [(found, each)])
            except PhonekitError as error:
                count -= 1
                failed.append(Problem(found.label_file, str(error)))
    elif as_table:
        rows = (table_rows(found.id, found.speaker, e.chosen, e.tiers) for found, e in done)
        with _new_file(out) as draft:
            write_csv(draft, HEADER, (row for each in rows for row in each))
        if out.resolve().is_relative_to(source.resolve()):  # to tell it from a correction later
            Journal(out.parent).record(out.name, "convert", file_digest(out))
    else:
        _write(out, done)
    summary = f"Wrote the labels of {counted(count, 'recording')} to {out}"
    return Outcome(count, output=[summary], notes=listed("Note:", notes), failed=failed)


def _read(settings: CorpusSettings, out: Path, for_analysis: bool, found: Labelled) -> _Read:
    repairs, notes, audio, one_tier = Repairs(), [], None, not writer_of(out).many_tiers
    if found.audio is not None and found.files:
        try:
            audio = AudioFile(found.audio, channel=1)
        except PhonekitError as error:
            notes.append(f"Labels were read without their audio: {error}")
    chosen = tiers = read_tiers(found, audio, rate=settings.label_rate, repairs=repairs)
    if for_analysis or settings.label_map.changes:
        chosen = tiers = [replace(t, labels=tuple(map(normalised, t.labels))) for t in tiers]
    if tiers and (settings.tier or one_tier):
        wants_words = out.suffix.lower() == ".wrd" and any(holds(t, "words") for t in tiers)
        wanted = settings.tier or ("words" if wants_words else None)
        chosen = [tier := chosen_tier(tiers, wanted, file=found.label_file)]
        if not settings.tier and (len(tiers) > 1 or holds(tier, "words") != wants_words):
            notes.append(f"A {out.suffix} file holds one tier: {tier.name!r} was taken.")
        if len(tier) < 2 and not any(tier.labels):
            notes.append(f"Tier {tier.name!r} of {found.label_file} is empty.")
        elif one_tier and not any(tier.labels):
            notes.append(f"A {out.suffix} file needs labels: those of {tier.name!r} became 'sil'.")
    notes += [note for tier in chosen for note in tier.notes]
    return _Read(
        tiers, chosen, settings.label_rate or (audio.rate if audio else None), repairs, notes
    )


def _write(path: Path, recordings: list[tuple[Labelled, _Read]]) -> None:
    first, read = recordings[0]
    tiers = {found.id: each.chosen for found, each in recordings}
    eafs = [file for file in first.labels if file.suffix.lower() == ".eaf"]
    source = eafs[0] if eafs and read.chosen == read.tiers else None  # kept whole, unless changed
    content = label_bytes(tiers, path, rate=read.rate, audio=first.audio, source=source)
    with _new_file(path) as draft:
        draft.write_bytes(content)


@contextmanager
def _new_file(path: Path) -> Iterator[Path]:
    """Like `replacing`, but a file that is there may be replaced only by the same content."""
    with replacing(path) as draft:
        yield draft
        if path.exists() and not filecmp.cmp(draft, path, shallow=False):
            raise PhonekitError(f"{path} exists and is left alone. Move it, or give another name.")
