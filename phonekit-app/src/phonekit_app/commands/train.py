"""`phonekit train`."""

from pathlib import Path
from typing import Annotated

from phonekit import Model
from phonekit.host import read_recipe, train_recipe
from phonekit_app.commands import options
from phonekit_app.commands.new_file import check_new_file
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command


@command
def train(
    recipe: options.RecipeName,
    *,
    out: Annotated[Path, Usage("MODEL"), "The new model file."],
    corpus: options.Corpus = None,
    overrides: options.Overrides = (),
    tier: options.TierName = None,
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[Model]:
    """Fit a recipe on a whole corpus and save it as one file.

    >>> phonekit_app.train("hmm-aligner", corpus="mine", out="mine.model").value.rate
    16000
    """
    changes = options.with_corpus(overrides, path=corpus, tier=tier, channel=channel)
    read = read_recipe(recipe, changes)
    check_new_file(out, "--out")
    model = train_recipe(read, jobs=jobs, progress=progress)
    model.save(out, replace=False)
    training = model.training or {}
    counts = training["corpus"]
    summary = (
        f"Trained on {counts['utterances']:,} utterances ({counts['minutes']:,.1f} min): {out}"
    )
    notes = [*model.notes, *training["notes"]]
    return Outcome(model, output=[summary], notes=notes, failed=model.skipped)
