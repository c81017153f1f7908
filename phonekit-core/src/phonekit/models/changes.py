"""`--set` for a model that labels recordings, where only its system can be changed."""

from collections.abc import Mapping, Sequence
from typing import Any

from phonekit.errors import PhonekitError
from phonekit.kinds import Component
from phonekit.recipe.layers import overridden
from phonekit.recipe.system import PIPELINE_KEYS, SYSTEM_KEYS, component_name, holds_pipeline

Changes = Sequence[Mapping[str, Any]]


def changed(recipe: dict[str, Any], changes: Changes) -> dict[str, Any]:
    """Return a recipe with its system overridden. A segmenter's own settings need no path."""
    for change in changes:
        recipe = overridden(recipe, {_path(recipe, key): value for key, value in change.items()})
    return recipe


def trained_shape(system: Component, state: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that must not change if the learned state is to keep its meaning."""
    return {
        path: part.spec.as_recipe() if part.spec and part.kind != "segmenter" else type(part)
        for path, part in system.walk()
        if path in state or part.kind == "chain"
    }


def _path(recipe: Mapping[str, Any], key: str) -> str:
    segmenter, first = recipe.get("segmenter"), key.partition(".")[0]
    piped = first in PIPELINE_KEYS and holds_pipeline(segmenter)
    if segmenter and not piped and first not in ("segmenter", "rate"):
        return f"segmenter.{component_name(segmenter)}.{key}"
    if first not in SYSTEM_KEYS:
        raise PhonekitError(
            f"'{key}' has no effect on this command. A setting starts with one of "
            f"{', '.join(SYSTEM_KEYS)}, as in features.STEP.SETTING."
        )
    return key
