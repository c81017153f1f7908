"""A recipe's layers (`extends`, `system` and overrides), merged into one mapping."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from phonekit.errors import PhonekitError, suggest
from phonekit.plugins import Place, Text, merge, merge_keys
from phonekit.plugins.registry import registry
from phonekit.recipe.system import (
    PIPELINE_KEYS,
    SYSTEM_KEYS,
    component_name,
    holds_pipeline,
    pipeline_of,
    system_name,
)

MAX_EXTENDS = 20
Source = str | Path | Mapping[str, Any]

_BORROWED = (*SYSTEM_KEYS, "augment")  # what `system: NAME` takes from the other recipe
_NAMED_BY_USER = ("variants", "sweep", "conditions", "groups", "published")


def locate(name: str | Path, what: str = "recipe") -> Path:
    """Return the file of a name: relative to the recipe that names it, or else a bundled one."""
    naming = name.file if isinstance(name, Text) else None
    path = (naming.parent if naming else Path()) / name
    if path.is_file():
        return path
    if path.suffix or isinstance(name, Path):
        raise PhonekitError(f"There is no {what} file {path}.")
    if what != "recipe" and not registry().has("recipe", name):
        hint = suggest(name, registry().names("recipe"))
        raise PhonekitError(f"'{name}' is no {what} file and no bundled name. {hint}")
    return Path(registry().entry("recipe", name).target)


def flattened(source: Source, trail: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Return a recipe with all that it builds on written into it.

    `trail` is the recipes that led here by `extends` or `system`, to catch a circle.
    """
    from phonekit.recipe.yaml_text import read_yaml  # a saved model loads sooner without YAML

    if isinstance(source, Mapping):
        data = dict(source)
    else:
        path = locate(source).resolve()
        if path in trail or len(trail) >= MAX_EXTENDS:
            steps = " -> ".join(file.name for file in (*trail, path))
            fault = "in a circle" if path in trail else f"more than {MAX_EXTENDS} deep"
            raise PhonekitError(f"Recipes build on each other {fault}: {steps}.")
        data, trail = read_yaml(path), (*trail, path)
        if not isinstance(data, dict):
            raise PhonekitError(f"{path} is no recipe. One has keys such as 'features:'.")
    return overridden({}, data, trail)


def overridden(
    base: Mapping[str, Any], override: Mapping[str, Any], trail: tuple[Path, ...] = ()
) -> dict[str, Any]:
    """Return a recipe with an override, whose keys may be paths such as `split.folds`.

    `extends` replaces the base, and `system` its system. The keys of a pipeline go into the
    segmenter if that holds one. A new classifier replaces a segmenter that holds none.

    >>> overridden({"split": {"folds": 4}}, {"split.folds": 2})
    {'split': {'folds': 2}}
    """
    override = dict(override)
    if "extends" in override:  # in a variant too, where `null` starts it afresh
        base = _named_by("extends", override, trail)
    data = dict(base)
    if "system" in override:
        data = {key: value for key, value in data.items() if key not in _BORROWED}
        data |= {k: v for k, v in _named_by("system", override, trail).items() if k in _BORROWED}
    for path in [path for path in override if _split(path)[0] == "segmenter"]:
        _set_segmenter(data, _split(path), override.pop(path))
    if data.get("segmenter") == base.get("segmenter") and override.get("classifier") is not None:
        data = {k: v for k, v in data.items() if k != "segmenter" or holds_pipeline(v)}
    for path, value in override.items():
        keys = _split(path)
        if keys[0] in PIPELINE_KEYS and holds_pipeline(data.get("segmenter")):
            keys = ["segmenter", component_name(data["segmenter"]), "pipeline", *keys]
        _set(data, keys, value)
    # A paper's figure and a row's name describe the system that they were written for.
    if "published" not in override and any(data.get(k) != base.get(k) for k in SYSTEM_KEYS):
        data.pop("published", None)
    if "name" not in override and system_name(data) != system_name(base):
        data.pop("name", None)
    return data


def _set(data: dict[str, Any], keys: list[str], value: Any) -> None:
    key, *below = keys
    for part in reversed([".".join(below)] if key == "sweep" and below else below):
        value = {part: value}
    old = data.pop(key, None)  # the new key knows the new line
    by_key = key in _NAMED_BY_USER and isinstance(value, Mapping) and isinstance(old, Mapping)
    data[key] = (merge_keys if by_key else merge)(old, value, Place((key,)))


def _set_segmenter(data: dict[str, Any], keys: list[str], value: Any) -> None:
    """A recipe's pipeline moves into a segmenter that takes one, and out again when that goes."""
    pipeline = pipeline_of(data)
    for key in PIPELINE_KEYS:
        data.pop(key, None)
    _set(data, keys, value)
    segmenter = data["segmenter"]
    if segmenter is None:
        data |= pipeline
    elif pipeline and holds_pipeline(segmenter) and not pipeline_of(data):
        _set(data, ["segmenter", component_name(segmenter), "pipeline"], pipeline)


def _named_by(key: str, data: dict[str, Any], trail: tuple[Path, ...]) -> dict[str, Any]:
    """Take a key that names another recipe out of `data`, and return that recipe."""
    place = Place(tuple(written for written in data if written == key))
    name = data.pop(key, None)
    if name is None:
        return {}
    if not isinstance(name, str | Path):
        raise place.error("Expected the name or the file of one recipe.")
    with place.marked():
        return flattened(name, trail)


def _split(path: str) -> list[str]:
    if isinstance(path, Text):
        return [Text(part).at(path.file, path.line) for part in path.split(".")]
    return str(path).split(".")
