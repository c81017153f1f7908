"""What `phonekit features` does with one recording."""

import io
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from phonekit import Chain, PhonekitError, digest_of, load_model, suggest
from phonekit.host import (
    Place,
    changed,
    checked_recipe,
    identity,
    is_recipe,
    locate,
    recipe_rate,
    registry,
    resolve,
)
from phonekit_app.commands.batch.engine import Product, Task
from phonekit_app.corpus.discovery import Found
from phonekit_app.formats.audio import AudioFile


def features_task(
    source: str, changes: Sequence[Mapping[str, Any]], channel: int | None
) -> tuple[Task, Chain]:
    """`source` is a front end's name, a recipe or a model."""
    recipe = _own_features(source)
    if recipe is not None:
        paths = [{_path(source, key): value for key, value in each.items()} for each in changes]
        recipe = changed(recipe, paths)
        spec = resolve(Chain, recipe["features"], Place(("features",)))
        chain, rate, trained = spec.build(recipe.get("seed") or 0), recipe_rate(recipe), ""
    else:
        model = load_model(source, changes)
        chain = next((part for _, part in model.system.walk() if isinstance(part, Chain)), None)
        rate, trained = model.rate, "" if model.training is None else model.digest
    if chain is None:
        raise PhonekitError(f"{source} has no features: its segmenter works on the samples.")
    if chain.learns and not trained:
        raise PhonekitError(
            f"The features of {source} have a step that learns. Give a model from 'phonekit "
            "train', or remove the step with --set features.STEP=null."
        )
    signature = digest_of(trained or identity(chain), rate)
    return Task(partial(_make, chain, rate), ".npz", signature, channel), chain


def _own_features(source: str) -> dict[str, Any] | None:
    """A recipe with `features` at its top, which need not have anything else."""
    if registry().has("feature", source):
        return {"features": [source]}
    try:
        path = locate(source, "model")
    except PhonekitError:
        hint = suggest(source, [*registry().names("feature"), *registry().names("recipe")])
        raise PhonekitError(f"'{source}' is no front end, recipe or model. {hint}") from None
    recipe = checked_recipe(path) if is_recipe(path) else {}
    return recipe if "features" in recipe else None


def _path(source: str, key: str) -> str:
    """A front end's own settings need no path."""
    short = registry().has("feature", source) and key.partition(".")[0] not in ("features", "rate")
    return f"features.{source}.{key}" if short else key


def _make(chain: Chain, rate: int | None, found: Found, audio: AudioFile) -> Product:
    frames, buffer = chain(audio.at(rate)), io.BytesIO()
    np.savez(buffer, values=frames.values, times=frames.times)
    return Product(buffer.getvalue())
