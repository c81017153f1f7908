"""`phonekit features`."""

import io
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from phonekit import Chain, PhonekitError, digest_of, host, load_model, suggest
from phonekit_app.commands import options
from phonekit_app.commands.batch import Batch, Product, Task, mixed_notices
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.found import Found
from phonekit_app.formats.audio import AudioFile


@command
def features(
    source: Annotated[str, Usage("NAME_OR_RECIPE"), "A front end, a recipe or a model."],
    paths: options.Recordings,
    *,
    out: options.OutFolder,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[list[Path]]:
    """Write each recording's features as .npz, with `values` and `times`.

    >>> [file.name for file in phonekit_app.features("mfcc", "a.wav", out="features").value]
    ['a.npz']
    """
    task, chain = _task(source, overrides)
    batch = Batch(paths, out, channel, jobs, scheduler, progress, ".npz")
    with batch.running(chain):
        return batch.run(task, batch.recordings)


def _task(source: str, changes: options.Overrides) -> tuple[Task[Found], Chain]:
    """Return the task that computes the features that `source` names, and their chain."""
    recipe = _own_features(source)
    if recipe is not None:
        paths = [{_full_key(source, key): value for key, value in each.items()} for each in changes]
        recipe = host.changed(recipe, paths)
        spec = host.resolve(Chain, recipe["features"], host.Place(("features",)))
        chain, rate, trained = spec.build(recipe.get("seed") or 0), host.recipe_rate(recipe), ""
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
    signature = digest_of(trained or host.identity(chain), rate)
    return Task(partial(_npz, chain, rate), signature, inputs=lambda _: []), chain


def _own_features(source: str) -> dict[str, Any] | None:
    """Return the recipe of a front end, or one with `features` at its top; else None."""
    if host.registry().has("feature", source):
        return {"features": [source]}
    try:
        path = host.locate(source, "model")
    except PhonekitError:
        hint = suggest(
            source, [*host.registry().names("feature"), *host.registry().names("recipe")]
        )
        raise PhonekitError(f"'{source}' is no front end, recipe or model. {hint}") from None
    recipe = host.checked_recipe(path) if host.is_recipe(path) else {}
    return recipe if "features" in recipe else None


def _full_key(source: str, key: str) -> str:
    """Return an override's whole path: `hop_ms` of the front end `mfcc` is features.mfcc.hop_ms."""
    is_whole = key.partition(".")[0] in ("features", "rate")
    is_front_end = host.registry().has("feature", source)
    return f"features.{source}.{key}" if is_front_end and not is_whole else key


def _npz(chain: Chain, rate: int | None, found: Found, audio: AudioFile) -> Product:
    frames, buffer = chain(audio.at(rate)), io.BytesIO()
    np.savez(buffer, values=frames.values, times=frames.times)
    return Product(buffer.getvalue(), mixed_notices(audio))
