"""A recipe as rows that are checked and ready to run."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phonekit.errors import MissingExtraError
from phonekit.kinds import ItemMetric, Learner, Segmenter
from phonekit.packages import OWN_PACKAGES
from phonekit.plugins import Place, RecipeError, Spec, Text, plain, resolve
from phonekit.plugins.parameters import parameters
from phonekit.plugins.registry import registry
from phonekit.recipe.keys import Heading, check_keys
from phonekit.recipe.layers import Source, flattened, locate, overridden
from phonekit.recipe.protocol import Protocol
from phonekit.recipe.system import resolve_system, scored_pipeline, system_name

MAX_ROWS = 1000
_FILE_KEYS = ("system", "path", "test_path", "file", "fold", "speakers")


@dataclass(frozen=True)
class Variant:
    """One row of the results."""

    name: str
    system: Spec
    protocol: Spec
    published: dict[str, float]
    sweep: dict[str, Any]

    @property
    def plugins(self) -> list[str]:
        """The packages and plugin files, other than ours, whose components it names."""
        return sorted((self.system.packages | self.protocol.packages) - set(OWN_PACKAGES))

    def filled(self) -> dict[str, Any]:
        """Return its keys, with every default filled in."""
        keys = self.system.as_recipe()
        return {**self.protocol.as_recipe(), **({"segmenter": keys} if self.system.entry else keys)}


@dataclass(frozen=True)
class Recipe:
    """A recipe whose every row has been checked."""

    name: str
    heading: Heading
    variants: list[Variant]
    """The recipe's own system, its variants, then the points of its sweep."""
    sweep: dict[str, Any]
    notes: list[str]
    """One for each optional row that was left out."""

    @property
    def is_data(self) -> bool:
        """Whether it can be written down. One from Python may hold built components."""
        try:
            return bool(json.dumps(self.filled()))
        except TypeError:
            return False

    def filled(self) -> dict[str, Any]:
        """Return it as one mapping that extends nothing and has every default filled in."""
        first, *others = self.variants
        variants = {
            each.name: {"extends": None, **each.filled(), "published": each.published}
            for each in others
            if not each.sweep
        }
        heading = {name: getattr(self.heading, name) for name in parameters(Heading)}
        heading["requires"] = sorted({name for each in self.variants for name in each.plugins})
        rows = {"variants": variants, "sweep": self.sweep}
        return dict(plain({**heading, "name": first.name, **first.filled(), **rows}))


def read_recipe(source: Source, changes: Sequence[Mapping[str, Any]] = ()) -> Recipe:
    """Read a recipe, apply overrides in order, and check every row before any audio is read.

    >>> read_recipe({"segmenter": "grid"}, [{"name": "even"}]).variants[0].name
    'even'
    """
    data = flattened(source)
    for change in changes:
        data = overridden(data, change)
    name = "recipe" if isinstance(source, Mapping) else str(source)
    bundled = registry().has("recipe", name) and not Path(name).is_file()
    notes = []
    try:
        overrides = list(_overrides(data))
        heading = _heading(data)
        variants = [_variant(heading.name or system_name(data), data, {}, bundled)]
        for title, override, point in overrides:
            plain_base = {key: value for key, value in data.items() if key != "published"}
            try:
                variants.append(_variant(title, overridden(plain_base, override), point, bundled))
            except RecipeError as error:
                optional = override.get("optional", heading.optional)
                if not (optional and isinstance(error.__cause__, MissingExtraError)):
                    raise RecipeError(f"{error} (In the row '{title}'.)") from error
                notes.append(f"'{title}' is left out: {error.__cause__}")
    except RecipeError as error:
        message = f"{error}{registry().absent(data.get('requires'))}"
        if not isinstance(source, Mapping) and ", line " not in message:
            message = f"{name if bundled else locate(source)}: {message}"
        raise RecipeError(message) from error
    if variants[0].name in (variant.name for variant in variants[1:]):
        raise RecipeError(f"{name}: Two rows are called '{variants[0].name}'. Set another 'name'.")
    sweep = {
        path: [_anchored(path, value) for value in values]
        for path, values in _section(data, "sweep").items()
    }
    return Recipe(name if bundled else Path(name).stem, heading, variants, sweep, notes)


def _overrides(data: Mapping[str, Any]) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Yield each further row's name, its override and its point in the sweep."""
    variants, sweep = _section(data, "variants"), _section(data, "sweep")
    for name, override in variants.items():
        if not isinstance(override, Mapping):
            raise Place(("variants", name)).error("Expected the keys that this variant changes.")
        for key in override.keys() & {"variants", "sweep"}:
            raise Place(("variants", name, key)).error("A variant is one row. Move this up.")
    for path, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise Place(("sweep", path)).error("Expected a list of the values to try.")
    rows = len(variants) + math.prod(map(len, sweep.values()))
    if rows > MAX_ROWS:
        raise RecipeError(f"Its variants and sweep make {rows:,} rows. The limit is {MAX_ROWS:,}.")
    yield from ((str(name), override, {}) for name, override in variants.items())
    ends = [path.rpartition(".")[2] for path in sweep]
    names = ends if len(set(ends)) == len(ends) else list(sweep)
    # Where a step is replaced, as in `features.mfcc: [plp, lpcc]`, the values speak for themselves.
    names = ["" if registry().has("feature", name) else f"{name}=" for name in names]
    for values in itertools.product(*sweep.values()) if sweep else ():
        point = dict(zip(sweep, values, strict=True))
        name = ", ".join(f"{n}{value_name(v)}" for n, v in zip(names, values, strict=True))
        yield name, point, plain(point)


def value_name(value: Any) -> str:
    """Return a recipe's value as it names a row.

    >>> value_name([{"plp": {"order": 8}}, "deltas"])
    'plp(order=8) + deltas'
    """
    if isinstance(value, list | tuple):
        return " + ".join(map(value_name, value)) or "[]"
    if isinstance(value, Mapping):
        forms = ("{}({})" if isinstance(item, Mapping) else "{}={}" for item in value.values())
        return ", ".join(map(str.format, forms, value, map(value_name, value.values())))
    return json.dumps(value) if isinstance(value, bool | None) else str(value)


def _anchored(path: str, value: Any) -> Any:
    """Return a sweep's value, with any file's name made absolute."""
    if path.rpartition(".")[2] in _FILE_KEYS and isinstance(value, Text) and value.file:
        file = value.file.parent / value
        return str(file if file.exists() else value)
    return plain(value)


def _section(data: Mapping[str, Any], key: str) -> dict[str, Any]:
    section = data.get(key) or {}
    if not isinstance(section, Mapping):
        place = Place(tuple(written for written in data if written == key))
        raise place.error("Expected a mapping, with 'name: ...' on each line and no dashes.")
    return {name: value for name, value in section.items() if value is not None}


def _heading(data: Mapping[str, Any]) -> Heading:
    given = {key: value for key, value in data.items() if key in parameters(Heading)}
    heading: Heading = resolve(Heading, given, Place()).build()
    return heading


def _variant(name: str, data: Mapping[str, Any], point: dict[str, Any], bundled: bool) -> Variant:
    check_keys(data)
    system = resolve_system(data)
    given = {key: value for key, value in data.items() if key in parameters(Protocol)}
    given["seed"] = given.get("seed") or 0
    if not given.get("metrics"):
        given["metrics"] = registry().default("tier metrics" if system.entry else "item metrics")
    protocol = resolve(Protocol, given, Place())
    corpus = protocol.settings["corpus"].settings
    if bundled and corpus["path"] is None and registry().has("default", "demo corpus"):
        corpus["use_demo"] = True
    _check_metrics(protocol.build(), built := system.build())
    for _, part in built.walk():
        if isinstance(part, Learner):
            with (part.spec.place if part.spec else Place()).marked():
                part.check_can_learn()
    return Variant(name, system, protocol, _heading(data).published, point)


def _check_metrics(protocol: Protocol, system: Any) -> None:
    for metric in protocol.metrics:
        place = metric.spec.place if metric.spec else Place()
        if not isinstance(metric, ItemMetric):
            if not isinstance(system, Segmenter):
                raise place.error("This metric scores a segmenter, and the recipe has none.")
        elif (pipeline := scored_pipeline(system)) is None:
            raise place.error("This metric scores a classifier, and the recipe has none.")
        elif lacking := [method for method in metric.needs if not pipeline.offers(method)]:
            raise place.error(f"This metric needs a classifier with the method '{lacking[0]}'.")
    aligns = isinstance(system, Segmenter) and system.needs_transcript
    if protocol.split.by == "transcripts" and not aligns:
        raise Place(("split", "by")).error("Only an aligner can learn from transcripts alone.")
