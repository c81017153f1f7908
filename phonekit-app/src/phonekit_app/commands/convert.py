"""`phonekit convert`."""

from pathlib import Path
from typing import Annotated

from phonekit import parallel
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome, listed, number_of
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus import converting
from phonekit_app.corpus.overrides import corpus_settings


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
    corpus = corpus_settings(options.with_corpus(overrides, tier=tier))
    with parallel.running(jobs=jobs, progress=progress and source.is_dir()):
        done = converting.convert(source, out, corpus, to=to, rate=rate)
    summary = f"Wrote the labels of {number_of(done.recordings, 'recording')} to {out}"
    notes = listed("Note:", done.notes)
    return Outcome(done.recordings, output=[summary], notes=notes, failed=done.failed)
