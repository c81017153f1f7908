"""The final fit: a recipe's own system trained on a whole corpus, as a model."""

import io
from collections.abc import Sequence
from contextlib import suppress

from phonekit import parallel
from phonekit.data import Utterance
from phonekit.errors import PhonekitError
from phonekit.evaluate.corpora import Corpora, counts
from phonekit.evaluate.datasets import training_side
from phonekit.evaluate.trial import summaries
from phonekit.models.model import Model
from phonekit.recipe.protocol import Protocol
from phonekit.recipe.variants import Recipe


def train_recipe(
    recipe: Recipe,
    *,
    utterances: Sequence[Utterance] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Model:
    """Fit a recipe's first row on a whole corpus, or on `utterances`, and return the model."""
    variant = recipe.variants[0]
    filled = {"description": recipe.heading.description, **variant.filled()}
    filled["requires"] = variant.plugins
    # A model gets passed on, and where its corpus lay is nobody else's business.
    filled["corpus"] |= {"path": None, "test_path": None, "use_demo": False}
    if not recipe.is_data:
        raise PhonekitError(
            "A model keeps its recipe as data, so its components must be given by name."
        )
    protocol: Protocol = variant.protocol.build(variant.protocol.settings["seed"])
    system, corpora = variant.system.build(protocol.seed), Corpora(recipe.name, utterances)
    if not system.learns:
        raise PhonekitError(
            f"{recipe.name} has nothing to learn, so there is no model to make. "
            "Give the recipe itself wherever a model is asked for."
        )
    single = system.needs_single_process or protocol.needs_single_process
    with parallel.running(jobs=jobs, cache=True, progress=progress, single_process=single):
        utterances = corpora.own(protocol.corpus).utterances
        training_set = training_side(utterances, protocol)
        _rehearse(Model(filled, variant.system.build(protocol.seed)), training_set)
        with system.blamed():
            system.fit(training_set)
    fitted = summaries(system)
    notes = [note for summary in fitted.values() for note in summary.get("notes", ())]
    if corpora.synthetic:
        notes.append("It was trained on the demo corpus, whose speech is synthetic.")
    training = {"corpus": counts(utterances), "notes": notes, "summaries": fitted}
    return Model(filled, system, training, notes=corpora.notes, skipped=corpora.skipped)


def _rehearse(model: Model, utterances: Sequence[Utterance]) -> None:
    """Find out on a few utterances, not after hours, that a plugin's state cannot be saved."""
    if len(utterances) > 12 and model.recipe["requires"]:
        with suppress(Exception):  # so few may not be enough to fit on
            model.system.fit(utterances[:: len(utterances) // 3])
        model.write(io.BytesIO())
