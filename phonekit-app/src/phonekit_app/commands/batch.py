"""One output for each recording: in parallel, resumable, and never over another file."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from phonekit import Component, PhonekitError, Problem, digest_of, parallel
from phonekit.host import check_writable, file_digest
from phonekit_app.commands.batch_tables import write_boundaries, write_problems
from phonekit_app.commands.outcome import Outcome, listed, number_of
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.found import Found, rough_seconds
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.journal import Journal

_Job = tuple[Found, str | None]
"""A recording, and the key of the output that it has already, if any."""


@dataclass(frozen=True)
class Product:
    """One recording's output.

    Args:
        content: The file's bytes.
        notes: What the user should check in this file.
        facts: JSON to keep in the folder's journal.
        notices: What may well hold for every file, and is said once.
    """

    content: bytes
    notes: Sequence[str] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class Task:
    """What a command does to each recording.

    Args:
        make: Returns a recording's output. It must pickle.
        suffix: Of the output files.
        signature: Changes whenever `make` would give something else for the same input files.
        reads_labels: Whether the label files are among those.
    """

    make: Callable[[Found, AudioFile], Product]
    suffix: str
    signature: str
    reads_labels: bool = True


@dataclass(frozen=True)
class Batch:
    """The files and folders of one command, with the options that all such commands have."""

    paths: Sequence[Path]
    out: Path
    channel: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False

    @cached_property
    def recordings(self) -> list[Found]:
        """The recordings in `paths`, once it is known that their outputs can be written."""
        check_writable(self.out)
        # A cluster's workers have a working directory of their own.
        return find_recordings([path.absolute() for path in self.paths])

    def running(self, system: Component) -> AbstractContextManager[object]:
        """Return the context in which `system`'s work goes to the workers."""
        return parallel.running(
            jobs=self.jobs,
            scheduler=self.scheduler,
            progress=self.progress and len(self.recordings) > 1,
            single_process=system.needs_single_process,
        )

    def run(self, task: Task) -> Outcome[list[Path]]:
        """Write the outputs that are missing, and return those that are now up to date."""
        out, journal = self.out, Journal(self.out)
        if out.suffix.lower() == task.suffix.lower() and not out.is_dir():
            raise PhonekitError(
                f"--out is a folder for the {task.suffix} files, and {out} names a file."
            )
        jobs, failed = self._jobs(task, journal)
        made, kept, notes, notices = [], [], [], Counter[str]()
        seconds = [rough_seconds(found.audio) for found, _ in jobs]
        make = partial(_make, task, self.channel)
        for index, result in parallel.attempt(make, jobs, seconds=seconds):
            found, old_key = jobs[index]
            name = found.id + task.suffix
            if isinstance(result, PhonekitError):
                failed.append(Problem(str(found.audio), str(result)))
            elif result[0] == (old_key or journal.key_of(name)):
                kept.append(out / name)
            elif result[1] is None or (out / name).exists():
                failed.append(_in_the_way(out / name, "another input or model made it"))
            else:
                key, product = result[0], result[1]
                journal.write(name, key, product.content, notes=product.notes, **product.facts)
                notes += [Problem(str(found.audio), note) for note in product.notes]
                notices.update(product.notices)
                made.append(out / name)
        failed.sort(key=str)
        problems, boundaries = write_problems(journal, failed), write_boundaries(journal)
        summary = f"Wrote {number_of(len(made), f'{task.suffix} file')} to {out}"
        summary += f", and kept {len(kept):,} from before." if kept else "."
        said = [
            f"{number_of(count, 'recording')}: {text}" for text, count in sorted(notices.items())
        ]
        if boundaries:
            said.append(f"{boundaries} lists the boundaries, the most doubtful first.")
        said += listed(f"To check (all are in {problems}):", sorted(notes, key=str))
        return Outcome(
            sorted(made + kept), output=[summary], notes=said, failed=failed, failures_in=problems
        )

    def _jobs(self, task: Task, journal: Journal) -> tuple[list[_Job], list[Problem]]:
        """Return the recordings to work on, and the users' files that block the others' outputs."""
        jobs, blocked = [], []
        for found in self.recordings:
            name = found.id + task.suffix
            key, path = journal.key_of(name), self.out / name
            if key is None and path.exists():
                blocked.append(_in_the_way(path, "phonekit did not write it so"))
                continue
            if key is not None:  # our own output may lie where labels are looked for
                others = (file for file in found.labels if file.resolve() != path.resolve())
                found = replace(found, labels=tuple(others))
            jobs.append((found, key))
        return jobs, blocked


def _make(task: Task, channel: int | None, job: _Job) -> tuple[str, Product | None]:
    """Return the key of this input and task, with the product unless there is an output already."""
    found, old_key = job
    try:
        audio = AudioFile(found.audio, channel)
        key = digest_of(
            task.signature, audio.digest, _labels_digest(found) if task.reads_labels else []
        )
        if old_key:
            return key, None
        product = task.make(found, audio)
    except OSError as error:
        raise PhonekitError(f"{error.filename or found.audio}: {error.strerror}.") from error
    if audio.mixed:
        mixed = f"Its {audio.channels} channels were mixed down. --channel picks one."
        product = replace(product, notes=[mixed, *product.notes])
    return key, product


def _labels_digest(found: Found) -> list[str]:
    tiers = [tier.digest for listing in found.listings for tier in listing.raw]
    return [*map(file_digest, found.labels), *tiers]


def _in_the_way(path: Path, why: str) -> Problem:
    return Problem(
        str(path), f"It exists and is left alone: {why}. Move it, or give another --out."
    )
