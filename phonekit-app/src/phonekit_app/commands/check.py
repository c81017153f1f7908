"""`phonekit check`."""

from pathlib import Path
from typing import Annotated

from phonekit import parallel
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.checking import Checked, check_corpus
from phonekit_app.corpus.overrides import corpus_settings


@command
def check(
    folder: Annotated[Path, Usage("DIR"), "Recordings with their labels."],
    *,
    overrides: options.Overrides = (),
    tier: options.TierName = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[Checked]:
    """List every problem of a corpus, and sum up its speakers, rates and labels.

    >>> phonekit_app.check("mine").value.errors
    []
    """
    corpus = corpus_settings(options.with_corpus(overrides, tier=tier, channel=channel))
    with parallel.running(jobs=jobs, progress=progress):
        checked = check_corpus(folder, corpus)
    lists = [
        "\n  ".join([f"\n{title}: {len(problems):,}", *map(str, problems)])
        for title, problems in (("Warnings", checked.warnings), ("Errors", checked.errors))
        if problems
    ]
    output = [*checked.summary, *(lists or ["\nNo problems."])]
    return Outcome(checked, output=output, failed=checked.errors, failures_shown=True)
