"""A system that is ready to use, with the recipe that made it."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from phonekit.atomic import creating, replacing
from phonekit.data import digest_of, file_digest
from phonekit.errors import PhonekitError, Problem
from phonekit.kinds.identity import identity
from phonekit.models.archive import damaged, read_archive, write_archive
from phonekit.models.changes import Changes, changed, trained_shape
from phonekit.plugins import Parameter, Place, RecipeError
from phonekit.plugins.registry import registry
from phonekit.recipe.layers import flattened, locate
from phonekit.recipe.system import DEFAULT_RATE, Rate, resolve_system


@dataclass(frozen=True)
class Model:
    """A system that is ready to use. `phonekit.train` and `phonekit.load_model` give one.

    >>> phonekit.load_model("default").rate
    16000
    """

    recipe: dict[str, Any]
    """The recipe that made it."""
    system: Any
    """A `Segmenter` or a `Pipeline`. Give it audio at `rate`."""
    training: dict[str, Any] | None = None
    """Counts of its corpus, notes and what was fitted; None for a recipe that is not trained."""
    digest: str = ""
    """Equal digests mean equal output."""
    notes: list[str] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    """The corpus's notes and bad files, if it was trained just now. They are not saved."""

    @cached_property
    def rate(self) -> int | None:
        """The sample rate in Hz that the system takes, or None for any."""
        return recipe_rate(self.recipe)

    def save(self, path: str | Path, *, replace: bool = True) -> None:
        """Write the model file. Without `replace`, a file that is there is an error."""
        drafting = replacing if replace else creating
        with drafting(Path(path)) as partial, partial.open("wb") as file:
            self.write(file)

    def write(self, file: IO[bytes]) -> None:
        """Write the model to an open binary file."""
        parts = dict(self.system.walk())
        state = {path: learned for path, part in parts.items() if (learned := part.get_state())}
        try:
            write_archive(file, {"recipe": self.recipe, "training": self.training, "state": state})
        except TypeError:
            for path, learned in state.items():  # find whose fault it is
                try:
                    write_archive(io.BytesIO(), learned)
                except TypeError as error:
                    what = f"keeps {error} in its state, where only arrays, bytes and JSON go"
                    raise parts[path].fault(what) from None
            raise


def recipe_rate(recipe: Mapping[str, Any]) -> int | None:
    """Return the sample rate in Hz that a recipe asks for, or None for each file's own."""
    with Place(("rate",)).marked():
        rate: int | None = Parameter("rate", Rate, None).checked(recipe.get("rate", DEFAULT_RATE))
    return rate


def is_recipe(path: Path) -> bool:
    """Return whether a file's suffix is a recipe's, and not a model's."""
    return path.suffix.lower() in (".yaml", ".yml")


def checked_recipe(path: Path) -> dict[str, Any]:
    """Return a recipe file with all that it extends, having checked its top keys."""
    from phonekit.recipe.keys import check_keys  # a saved model loads sooner without it

    check_keys(recipe := flattened(path))
    return recipe


def load_model(source: str | Path, changes: Changes = ()) -> Model:
    """Return the model in a model file, or a recipe's system as an untrained model.

    Args:
        source: A file, or a bundled name.
        changes: Overrides by path, applied in order. A segmenter's own settings need no path.

    >>> model = load_model("spectral-change", [{"sensitivity": 0.8}])
    >>> model.system(phonekit.read_audio("a.wav", rate=model.rate)).name
    'segments'
    """
    path = locate(source, "model")
    if is_recipe(path):
        return _built(checked_recipe(path), changes, {}, None, "")
    with path.open("rb") as file:
        return read_model(file, path, changes, digest=file_digest(path))


def read_model(file: IO[bytes], name: object, changes: Changes = (), digest: str = "") -> Model:
    """Return the model in an open file. `name` is the file's, for messages."""
    saved = read_archive(file, name)
    try:
        recipe, state = dict(saved["recipe"]), dict(saved["state"])
        return _built(recipe, changes, state, dict(saved["training"] or {}), digest)
    except RecipeError as error:
        raise PhonekitError(str(error) if any(changes) else f"{name}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(name, error) from error


def _built(
    recipe: dict[str, Any],
    changes: Changes,
    state: Mapping[str, Any],
    training: dict[str, Any] | None,
    digest: str,
) -> Model:
    before, recipe = recipe, changed(recipe, changes)
    system = _system(recipe)
    if state and recipe != before:
        old = trained_shape(_system(before), state), recipe_rate(before)
        if (trained_shape(system, state), recipe_rate(recipe)) != old:
            raise RecipeError(
                "It was trained with its rate, features and classifier, so these cannot be "
                "changed. Train a new model with those settings."
            )
    parts = dict(system.walk())
    for path, learned in state.items():
        with parts[path].blamed():
            parts[path].set_state(learned)
    return Model(recipe, system, training, digest_of(digest, identity(system), recipe.get("rate")))


def _system(recipe: Mapping[str, Any]) -> Any:
    try:
        return resolve_system(recipe).build(recipe.get("seed") or 0)
    except RecipeError as error:
        raise RecipeError(f"{error}{registry().absent(recipe.get('requires'))}") from error
