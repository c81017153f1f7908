"""The part of a recipe that says what is fitted: a pipeline or a segmenter."""

from collections.abc import Mapping
from typing import Annotated, Any

from annotated_types import Interval

from phonekit.kinds import Segmenter
from phonekit.plugins import Place, Spec, resolve
from phonekit.plugins.parameters import parameters
from phonekit.plugins.registry import registry

PIPELINE_KEYS = ("features", "items", "classifier")
SYSTEM_KEYS = ("rate", *PIPELINE_KEYS, "segmenter")
DEFAULT_RATE = 16_000
Rate = Annotated[
    Annotated[int, Interval(ge=1000, le=192_000)] | None,
    "The sample rate in Hz that all audio is brought to; `null` keeps each file's own.",
]


def resolve_system(recipe: Mapping[str, Any]) -> Spec:
    """Return the checked `Spec` of a recipe's segmenter or pipeline."""
    given = {k: v for k, v in recipe.items() if k in PIPELINE_KEYS and v is not None}
    if recipe.get("segmenter") is not None:
        place = Place(tuple(key for key in recipe if key == "segmenter"))
        if isinstance(recipe["segmenter"], Segmenter):
            raise place.error("Each fit builds its own segmenter, so register it and name it.")
        if given and registry().has("segmenter", component_name(recipe["segmenter"])):
            raise place.error(
                f"This segmenter holds no pipeline, so the recipe can have no {', '.join(given)}. "
                "If it takes features, put them among its settings."
            )
        system: Spec = resolve(Segmenter, recipe["segmenter"], place)
    elif "classifier" in given:
        from phonekit.compose.pipeline import Pipeline

        if "items" not in given:
            given["items"] = registry().default("items")
        system = resolve(Pipeline, given, Place())
    else:
        raise Place().error("A recipe needs a 'segmenter', or 'features' and a 'classifier'.")
    return system


def scored_pipeline(system: Any) -> Any:
    """Return the system if it is a pipeline, else the pipeline that it holds, or None."""
    if not isinstance(system, Segmenter):
        return system
    from phonekit.compose.pipeline import HoldsPipeline

    return system.pipeline if isinstance(system, HoldsPipeline) else None


def component_name(component: Any) -> str:
    """Return the name in `name` or `{name: settings}`."""
    return str(next(iter(component), "") if isinstance(component, Mapping) else component or "")


def system_name(recipe: Mapping[str, Any]) -> str:
    """Return what a row is called unless the recipe names it."""
    parts = recipe.get("segmenter"), pipeline_of(recipe).get("classifier")
    return " with ".join(component_name(part) for part in parts if part)


def holds_pipeline(segmenter: Any) -> bool:
    """Return whether a segmenter, as a recipe writes it, has a setting `pipeline`."""
    name = component_name(segmenter)
    return registry().has("segmenter", name) and "pipeline" in parameters(
        registry().entry("segmenter", name).load()
    )


def pipeline_of(recipe: Mapping[str, Any]) -> dict[str, Any]:
    """Return the features, items and classifier that a recipe gives itself or its segmenter."""
    holder: Any = recipe
    if segmenter := recipe.get("segmenter"):
        for key in ("segmenter", component_name(segmenter), "pipeline"):
            holder = holder.get(key) if isinstance(holder, Mapping) else None
    given = holder.items() if isinstance(holder, Mapping) else ()
    return {key: value for key, value in given if key in PIPELINE_KEYS}
