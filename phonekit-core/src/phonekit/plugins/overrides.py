"""Overrides: how one piece of a recipe is laid over another.

Mappings merge and lists replace. A mapping over a list edits the steps that it names: `null`
removes one, and another component takes its place.
"""

from collections.abc import Mapping
from typing import Any

from phonekit.errors import suggest
from phonekit.plugins.parameters import parameters
from phonekit.plugins.place import Place
from phonekit.plugins.registry import registry


def merge(base: Any, override: Any, place: Place) -> Any:
    """Return `base` with `override` laid over it. `place` is where that stands, for messages."""
    if not isinstance(override, Mapping):
        return override
    if isinstance(base, list | tuple):
        return _edit_steps(list(base), override, place)
    if (name := _name(base)) is not None and _kinds(name):
        other = _name(override)
        if other is not None and other != name and _kinds(other) & _kinds(name):
            return override
        if other == name and _replaces(name, override[name]):
            return override[name]
        base = base if isinstance(base, Mapping) else {name: {}}
    return merge_keys(base, override, place) if isinstance(base, Mapping) else override


def merge_keys(
    base: Mapping[str, Any], override: Mapping[str, Any], place: Place
) -> dict[str, Any]:
    """Merge key by key, for a mapping whose keys are not the names of components."""
    latest = {key: key for key in override}  # its keys know the line that last set them
    merged = {latest.get(key, key): value for key, value in base.items()}
    for key, value in override.items():
        merged[key] = merge(base.get(key), value, place / key)
    return merged


def _edit_steps(steps: list[Any], edits: Mapping[str, Any], place: Place) -> list[Any]:
    names = [_name(step) for step in steps]
    for key, edit in edits.items():
        if str(key).isdecimal() and int(key) < len(steps):
            steps[int(key)] = merge(steps[int(key)], edit, place / key)
        elif names.count(key) == 1:
            index = names.index(key)
            steps[index] = None if edit is None else merge(steps[index], {key: edit}, place)
        elif key in names:
            raise (place / key).error("Several steps have this name. Give its index, from 0.")
        else:
            hint = suggest(key, filter(None, names))
            raise (place / key).error(f"There is no such step. {hint} A list replaces them all.")
    return [step for step in steps if step is not None]


def _name(value: Any) -> str | None:
    """The name in `name` or `{name: settings}`."""
    if isinstance(value, Mapping) and len(value) == 1:
        (value,) = value
    return value if isinstance(value, str) else None


def _kinds(name: str) -> set[str]:
    return {kind for kind in registry().component_kinds if registry().has(kind, name)}


def _replaces(name: str, value: Any) -> bool:
    """Whether a value is another component of `name`'s kind, and not one of its settings."""
    other = _name(value)
    return other is not None and any(
        not isinstance(value, Mapping) or other not in parameters(registry().entry(k, name).load())
        for k in _kinds(name) & _kinds(other)
    )
