"""The keys that a recipe may have at its top."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Annotated, Any, ClassVar

from phonekit.errors import suggest
from phonekit.kinds import Component
from phonekit.plugins import Place
from phonekit.plugins.parameters import parameters
from phonekit.recipe.protocol import Protocol
from phonekit.recipe.system import SYSTEM_KEYS


class Heading(Component):
    """A recipe's keys that describe it."""

    kind: ClassVar[str] = "section"
    description: Annotated[str, "What the recipe is, in a line."] = ""
    name: Annotated[str, "The first row's name; by default its classifier's or segmenter's."] = ""
    published: Annotated[
        dict[str, float], "A paper's figures, shown beside ours and never used."
    ] = field(default_factory=dict)
    ranked: Annotated[bool, "List the rows from best to worst."] = False
    optional: Annotated[bool, "Leave out a variant that needs an absent extra, and say so."] = False
    requires: Annotated[
        Sequence[str] | str, "The plugins that it needs, to be named if one is missing."
    ] = ()


def check_keys(recipe: Mapping[str, Any]) -> None:
    """Raise `PhonekitError` for an unknown key at a recipe's top."""
    known = {*parameters(Heading), *parameters(Protocol), *SYSTEM_KEYS, "variants", "sweep"}
    for key in recipe:
        if key not in known:
            hint = suggest(key, {*known, "extends", "system"} - {key})
            raise Place((key,)).error(f"Unknown key '{key}'. {hint}")
