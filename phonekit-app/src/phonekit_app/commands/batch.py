"""One output for each recording: in parallel, resumable, and never over another file."""

import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from phonekit import Component, PhonekitError, Problem, counted, digest_of, parallel
from phonekit.host import file_digest
from phonekit_app.commands.batch_tables import write_boundaries, write_problems, write_recordings
from phonekit_app.commands.outcome import Outcome, listed
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.found import Found, rough_seconds
from phonekit_app.corpus.provenance import our_files, without_files
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.destination import check_writable
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.output_folder import outputs_in

F = TypeVar("F", bound=Found)

_NOT_OURS = (
    "It exists and is left alone, since phonekit did not write it. Move it, or give another --out."
)
_OUT_OF_DATE = "It exists and is left alone, though its audio, text or options have changed since."
_CORRECTED = "It holds your corrections: move it"


@dataclass(frozen=True)
class Product:
    """One recording's output.

    Args:
        content: The file's bytes.
        notices: What may well hold for every file, and is said once.
        facts: JSON for the file's entry in the journal.
        details: JSON that the journal reads only on demand.
    """

    content: bytes
    notices: Sequence[str] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    details: Any = None


def labels_digest(found: Found) -> list[str]:
    """Return the hashes of a recording's labels."""
    tiers = [tier.digest for listing in found.listings for tier in listing.raw]
    return [*map(file_digest, found.labels), *tiers]


@dataclass(frozen=True)
class Task(Generic[F]):
    """What a command does to each recording. It must pickle.

    Args:
        make: Returns a recording's output.
        signature: Changes whenever `make` would give something else for the same input.
        inputs: Returns the hashes of what `make` reads besides the audio.
        title: Of its progress bar.
    """

    make: Callable[[F, AudioFile], Product]
    signature: str
    inputs: Callable[[F], list[str]] = labels_digest
    title: str = "Working"


@dataclass(frozen=True)
class Batch:
    """The files and folders of one command, with the options that all such commands have.

    To `renew` is to replace the outputs that are out of date, unless the user has edited them.
    """

    paths: Sequence[Path]
    out: Path
    channel: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False
    suffix: str = ".TextGrid"
    renew: bool = False
    failed: list[Problem] = field(default_factory=list, init=False)
    """The files that have failed so far."""

    def __post_init__(self) -> None:
        if self.out.suffix.lower() == self.suffix.lower() and not self.out.is_dir():
            raise PhonekitError(
                f"--out is a folder for the {self.suffix} files, and {self.out} names a file."
            )
        check_writable(self.out)

    @cached_property
    def journal(self) -> Journal:
        """The record of what is in `out`."""
        return Journal(self.out)

    @cached_property
    def recordings(self) -> list[Found]:
        """The recordings in `paths`. Earlier outputs in `out` do not count as their labels."""
        recordings, out = find_recordings(self.paths, self.failed), self.out.resolve()
        files = {file for found in recordings for file in found.files if self.journal}
        inside = {file for file in files if file.resolve().is_relative_to(out)}
        own = {found.id + self.suffix for found in recordings} & self.journal.entries.keys()
        corrected = {file for file in inside if file.resolve().relative_to(out).as_posix() in own}
        ours = our_files(inside) | corrected
        return [without_files(found, ours) for found in recordings]

    def running(self, system: Component) -> AbstractContextManager[object]:
        """Return the context in which `system`'s work goes to the workers."""
        return parallel.running(
            jobs=self.jobs,
            scheduler=self.scheduler,
            progress=self.progress and len(self.recordings) > 1,
            single_process=system.needs_single_process,
        )

    def file_of(self, found: Found) -> Path:
        """Return the path of a recording's output."""
        return self.out / (found.id + self.suffix)

    def run(self, task: Task[F], recordings: Sequence[F]) -> Outcome[list[Path]]:
        """Write the outputs that are missing, and return those that are now up to date."""
        journal, failed, jobs = self.journal, list(self.failed), []
        for found in recordings:
            if not self.file_of(found).exists():
                jobs.append((found, None))
            elif entry := journal.entries.get(found.id + self.suffix):
                jobs.append((found, entry["key"]))
            else:
                failed.append(Problem(str(self.file_of(found)), _NOT_OURS))
        made, kept, notices = [], [], Counter[str]()
        seconds = [rough_seconds(found.audio) for found, _ in jobs]
        make = partial(_make, task, self.channel, self.renew)
        for index, result in parallel.attempt(make, jobs, seconds=seconds, title=task.title):
            found, old_key = jobs[index]
            name, file = found.id + self.suffix, self.file_of(found)
            if isinstance(result, PhonekitError):
                failed.append(Problem(str(found.audio), str(result)))
            elif result[0] == (old_key or journal.key_of(name)):
                kept.append(file)
            elif (product := result[1]) is None or not self._cleared(name):
                cure = "Delete it to have it made anew" if journal.key_of(name) else _CORRECTED
                failed.append(Problem(str(file), f"{_OUT_OF_DATE} {cure}, or give another --out."))
            else:
                journal.write(name, result[0], product.content, product.details, **product.facts)
                notices.update(product.notices)
                made.append(file)
        return self._outcome(made, kept, sorted(failed, key=str), notices)

    def _cleared(self, name: str) -> bool:
        """Return whether an output's place is free, after removing one that is to be renewed."""
        if self.renew and self.journal.key_of(name):
            (self.out / name).unlink()
        return not (self.out / name).exists()

    def _outcome(
        self, made: list[Path], kept: list[Path], failed: list[Problem], notices: Counter[str]
    ) -> Outcome[list[Path]]:
        """Write the folder's tables, and return what there is to say."""
        outputs = outputs_in(self.journal)
        edited = sorted({output.file for output in outputs if output.edited} & set(kept))
        outputs = [output for output in outputs if not output.edited]
        problems = write_problems(self.journal, outputs, failed)
        notes = [f"{counted(n, 'recording')}: {text}" for text, n in sorted(notices.items())]
        notes += listed("Left as you corrected them:", edited)
        if boundaries := write_boundaries(self.journal, outputs):
            notes.append(f"{boundaries} lists the boundaries, the most doubtful first.")
        if ranking := write_recordings(self.journal, outputs):
            notes.append(f"{ranking} ranks the recordings, the worst fit first.")
            notes.append(
                f"To see and hear the places to check: phonekit review {shlex.quote(str(self.out))}"
            )
        new = set(made)
        by_fit = sorted((o for o in outputs if o.file in new), key=lambda output: output.fit or 0)
        doubts = [Problem(str(each.audio), note) for each in by_fit for note in each.notes]
        notes += listed(f"To check (all are in {problems}):", doubts)
        summary = f"Wrote {counted(len(made), f'{self.suffix} file')} to {self.out}"
        summary += f", and kept {len(kept):,} from before." if kept else "."
        files = sorted(made + kept)
        return Outcome(files, output=[summary], notes=notes, failed=failed, failures_in=problems)


def mixed_notices(audio: AudioFile) -> list[str]:
    """Return the notice that a recording's channels were mixed, if they were."""
    notice = f"{audio.channels} channels were mixed down. --channel picks one."
    return [notice] if audio.mixed else []


def _make(
    task: Task[F], channel: int | None, renew: bool, job: tuple[F, str | None]
) -> tuple[str, Product | None]:
    """Return the key of this input and task, with the product if one is to be written."""
    found, old_key = job
    try:
        audio = AudioFile(found.audio, channel)
        key = digest_of(task.signature, audio.digest, task.inputs(found))
        due = old_key is None or (renew and key != old_key)
        return key, task.make(found, audio) if due else None
    except OSError as error:
        raise PhonekitError(f"{error.filename or found.audio}: {error.strerror}.") from error
