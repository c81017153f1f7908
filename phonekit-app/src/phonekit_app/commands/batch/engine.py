"""One output for each recording: in parallel, resumable, and never over another file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from phonekit import PhonekitError, Problem, digest_of, parallel
from phonekit.host import check_writable, file_digest
from phonekit_app.corpus.discovery import Found
from phonekit_app.corpus.reading import rough_seconds
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.journal import Journal


@dataclass(frozen=True)
class Product:
    content: bytes
    notes: Sequence[str] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    """JSON to keep in the journal."""


@dataclass(frozen=True)
class Task:
    make: Callable[[Found, AudioFile], Product]
    suffix: str
    signature: str
    """Changes whenever `make` would give something else for the same input files."""
    channel: int | None = None


@dataclass
class Report:
    journal: Journal
    made: int = 0
    kept: int = 0
    """Outputs that an earlier command had made from the same input and model."""
    failed: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


def process(recordings: Sequence[Found], task: Task, out: Path) -> Report:
    if out.suffix.lower() == task.suffix.lower() and not out.is_dir():
        raise PhonekitError(
            f"--out is a folder for the {task.suffix} files, and {out} names a file."
        )
    check_writable(out)
    report = Report(Journal(out))
    jobs: list[tuple[Found, str | None]] = []
    for found in recordings:
        name = found.id + task.suffix
        key = report.journal.key_of(name)
        if key is None and (out / name).exists():
            report.failed.append(_in_the_way(out / name, "phonekit did not write it so"))
            continue
        if key is not None:  # our own output may lie where labels are looked for
            inputs = tuple(file for file in found.labels if not file.samefile(out / name))
            found = replace(found, labels=inputs)
        jobs.append((found, key))
    seconds = [rough_seconds(found.audio) for found, _ in jobs]
    for index, result in parallel.attempt(partial(_make, task), jobs, seconds=seconds):
        found, old_key = jobs[index]
        name = found.id + task.suffix
        if isinstance(result, PhonekitError):
            report.failed.append(Problem(str(found.audio), str(result)))
        elif result[0] == (old_key or report.journal.key_of(name)):
            report.kept += 1
        elif result[1] is None or (out / name).exists():
            report.failed.append(_in_the_way(out / name, "another input or model made it"))
        else:
            key, product = result[0], result[1]
            report.journal.write(name, key, product.content, notes=product.notes, **product.facts)
            report.notes += [Problem(str(found.audio), note) for note in product.notes]
            report.made += 1
    report.failed.sort(key=str)
    report.notes.sort(key=str)
    return report


def _make(task: Task, job: tuple[Found, str | None]) -> tuple[str, Product | None]:
    """The key of this input and task, and the product unless there is an output already."""
    found, old_key = job
    try:
        audio = AudioFile(found.audio, task.channel)
        key = digest_of(task.signature, audio.digest, _labels_digest(found))
        if old_key:
            return key, None
        product = task.make(found, audio)
    except OSError as error:
        raise PhonekitError(f"{error.filename or found.audio}: {error.strerror}.") from error
    mixed = [f"Its {audio.channels} channels were mixed down. --channel picks one."] * audio.mixed
    return key, replace(product, notes=[*mixed, *product.notes])


def _labels_digest(found: Found) -> list[str]:
    listed = [tier.digest for listing in found.listings for tier in listing.raw]
    return [*map(file_digest, found.labels), *listed]


def _in_the_way(path: Path, why: str) -> Problem:
    return Problem(
        str(path), f"It exists and is left alone: {why}. Move it, or give another --out."
    )
