"""From a recipe's words to components: first check and fill in, then build."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_origin

from phonekit.errors import PhonekitError, PluginError, raised, suggest
from phonekit.kinds import Component, Nested
from phonekit.plugins.overrides import merge
from phonekit.plugins.parameters import REQUIRED, SEED_NAMES, Parameter, parameters
from phonekit.plugins.place import Place, plain
from phonekit.plugins.registry import Entry, registry

C = TypeVar("C", bound=Component)


@dataclass(frozen=True, eq=False)
class Spec:
    """A class and its checked settings, in which nested components are `Spec`s too."""

    cls: type
    settings: dict[str, Any]
    entry: Entry | None
    """None for what has no name in a recipe, such as a chain."""
    place: Place

    @property
    def name(self) -> str:
        return self.entry.name if self.entry else self.cls.__name__.lower()

    @property
    def packages(self) -> set[str]:
        """The plugins that offer it and its parts."""
        found = {self.entry.package} if self.entry else set()
        _each_spec(self.settings, lambda spec: found.update(spec.packages))
        return found

    def as_recipe(self) -> Any:
        """Return it as a recipe would write it, with every default filled in."""
        settings = plain(_each_spec(self.settings, Spec.as_recipe))
        if self.entry:
            return {self.name: settings} if settings else self.name
        return settings["steps"] if getattr(self.cls, "kind", "") == "chain" else settings

    def build(self, seed: int = 0) -> Any:
        """Return a new component. It and its parts get `seed`, unless their settings have one."""
        seeds = {name: seed for name in SEED_NAMES if name in parameters(self.cls)}
        settings = seeds | _each_spec(self.settings, lambda spec: spec.build(seed))
        with self.place.marked():
            try:
                component = self.cls(**settings)
            except PhonekitError:
                raise
            except Exception as error:
                culprit = self.entry or self.name
                raise PluginError(f"The {culprit} {raised(error)}.") from error
        component = _adopted(component)
        vars(component).update(_spec=self, _given=settings)
        return component


def build(base: type[C], recipe: Any, *, seed: int = 0) -> C:
    """Return a component that is written as in a recipe.

    Args:
        base: The kind's base class, such as `Segmenter` or `Chain`.
        recipe: A name, `{name: settings}`, or for a chain a list of those.
        seed: For the component and its parts, unless their settings have one.

    >>> build(phonekit.Classifier, {"hmm": {"states": 5}}).states
    5
    """
    component: C = _each_spec(resolve(base, recipe, Place()), lambda spec: spec.build(seed))
    return component


def resolve(base: type[Component], value: Any, place: Place) -> Any:
    """Return the checked `Spec` of a component of the class `base`. A built one stays as it is."""
    if isinstance(value, base) or (base.kind == "classifier" and hasattr(value, "predict")):
        return _adopted(value)
    if base.kind == "chain":
        return Spec(base, _settings(base, {"steps": value}, place, inline=True), None, place)
    if base.kind not in registry().hooks:
        if not isinstance(value, Mapping):
            raise place.error("Expected a mapping of settings, as 'key: value'.")
        extended = registry().has("default", base.kind)  # a plugin may add settings to a section
        cls = registry().provider(base.kind) if extended else base
        return Spec(cls, _settings(cls, value, place), None, place)
    name, given = _name_and_settings(base.kind, value, place)
    place /= name
    with place.marked():
        entry = registry().entry(base.kind, name)
        cls = entry.load()
    _check_class(cls, base, entry, place)
    if not isinstance(given, Mapping):
        given = {} if given is None else _lone_setting(entry, cls, given, place)
    return Spec(cls, _settings(cls, given, place), entry, place)


def _name_and_settings(kind: str, value: Any, place: Place) -> tuple[str, Any]:
    if isinstance(value, str):
        return value, None
    if isinstance(value, Mapping):
        if len(value) == 1:
            return next(iter(value.items()))
        known = [name for name in value if registry().has(kind, name)]
        for key in value:
            if len(known) == 1 and key not in known:
                raise (place / key).error(
                    f"This stands beside the {kind} '{known[0]}'. A setting goes under it, as "
                    f"{known[0]}.{key}. For another {kind}: {suggest(key, registry().names(kind))}"
                )
    raise place.error(f"Expected one {kind}, as 'name' or 'name: {{settings}}'.")


def _lone_setting(entry: Entry, cls: type, value: Any, place: Place) -> dict[str, Any]:
    """Return the settings of `name: value`, which is short for the one that can be meant."""
    known = list(parameters(cls).values())
    if known and (len(known) == 1 or known[0].default is REQUIRED or isinstance(value, list)):
        return {known[0].name: value}
    raise place.error(
        f"Expected settings, as '{entry.name}: {{key: value}}', not {plain(value)!r}. "
        f"'phonekit list {entry.name}' shows them. To remove a step, set it to null."
    )


def _check_class(cls: Any, base: type[Component], entry: Entry, place: Place) -> None:
    foreign = base.kind == "classifier" and not (
        inspect.isclass(cls) and issubclass(cls, Component)
    )
    if foreign and base.__name__ == "Classifier" and hasattr(cls, "predict"):
        return
    if not (inspect.isclass(cls) and issubclass(cls, base)):
        about = (inspect.getdoc(base) or "").partition(".")[0]
        raise place.error(f"This needs a {base.__name__} ({about}), and the {entry} is none.")


def _settings(
    cls: type, given: Mapping[str, Any], place: Place, *, inline: bool = False
) -> dict[str, Any]:
    known = parameters(cls)
    for key in given:
        if key not in known:
            raise (place / key).error(f"Unknown key '{key}'. {suggest(key, known)}")
    written = {key: key for key in given}
    settings = {}
    for name, parameter in known.items():
        here = place if inline else place / written.get(name, name)
        value, default = given.get(name), parameter.default
        nullable = type(None) in parameter.types or parameter.annotation is Any
        if value is not None or (name in given and nullable):
            value = merge(default.recipe, value, here) if isinstance(default, Nested) else value
            settings[name] = _value(parameter, value, here)
        elif isinstance(default, Nested):
            settings[name] = _value(parameter, default.recipe, here)
        elif default is REQUIRED:
            raise place.error(f"'{name}' is missing. {parameter.help}".strip())
        elif name not in SEED_NAMES and _is_data(default):
            settings[name] = default
    return settings


def _value(parameter: Parameter, value: Any, place: Place) -> Any:
    holder = next((each for each in parameter.types if _holds_components(each)), None)
    if holder is None or value is None:
        with place.marked():
            return parameter.checked(value)
    return _components(holder, value, place)


def _holds_components(annotation: Any) -> bool:
    if get_origin(annotation) in (Sequence, list, tuple, Mapping, dict):
        return any(_holds_components(argument) for argument in get_args(annotation))
    return inspect.isclass(annotation) and issubclass(annotation, Component)


def _components(annotation: Any, value: Any, place: Place) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Mapping, dict):
        if not isinstance(value, Mapping):
            raise place.error("Expected a mapping of names.")
        named = {key: item for key, item in value.items() if item is not None}
        return {str(k): _components(arguments[1], item, place / k) for k, item in named.items()}
    if origin is not None:
        items = value if isinstance(value, list | tuple) else [value]
        return [_components(arguments[0], item, place) for item in items]
    return resolve(annotation, value, place)


def _is_data(value: Any) -> bool:
    """Whether a default can be written into a recipe. Others are left to the constructor."""
    if isinstance(value, Mapping):
        return all(map(_is_data, value.values()))
    if isinstance(value, list | tuple | frozenset):
        return all(map(_is_data, value))
    return isinstance(value, str | int | float | None)


def _each_spec(value: Any, change: Callable[[Spec], Any]) -> Any:
    if isinstance(value, Spec):
        return change(value)
    if isinstance(value, dict):
        return {key: _each_spec(item, change) for key, item in value.items()}
    return [_each_spec(item, change) for item in value] if isinstance(value, list) else value


def _adopted(built: Any) -> Any:
    """A scikit-learn classifier as a component. The import waits, since it is slow."""
    if isinstance(built, Component):
        return built
    from phonekit.kinds import Foreign

    return Foreign(estimator=built)
