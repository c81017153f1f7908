"""What the commands that write one file for each recording have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from phonekit_app.cli.output import finish, say, warn, warn_each

if TYPE_CHECKING:
    from phonekit import Component
    from phonekit_app.commands.batch.engine import Task
    from phonekit_app.corpus.discovery import Found


def run_batch(
    recordings: "Sequence[Found]",
    task: "Task",
    system: "Component",
    out: Path,
    *,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    from phonekit import parallel
    from phonekit_app.commands.batch.engine import process
    from phonekit_app.commands.batch.tables import write_boundaries, write_problems

    with parallel.running(
        jobs=jobs,
        scheduler=scheduler,
        progress=len(recordings) > 1,
        single_process=system.needs_single_process,
    ):
        report = process(recordings, task, out)
    problems, boundaries = write_problems(report), write_boundaries(report.journal)
    kept = f", and kept {report.kept:,} from before" if report.kept else ""
    say(f"Wrote {report.made:,} {task.suffix} file{'s' * (report.made != 1)} to {out}{kept}.")
    if boundaries:
        warn(f"{boundaries} lists the boundaries, the most doubtful first.")
    warn_each(f"To check (all are in {problems}):", report.notes)
    finish(report.failed, problems)
