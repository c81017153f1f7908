"""What all components share."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, ClassVar, Protocol, dataclass_transform, get_type_hints

from phonekit.errors import PhonekitError, PluginError, raised

_GENERATED_CONSTRUCTORS: set[object] = {object.__init__}


class Origin(Protocol):
    """The recipe's words that a component was built from."""

    @property
    def name(self) -> str:
        """Its name in recipes."""

    @property
    def entry(self) -> Any:
        """Its entry in the registry, or None for what has no name, such as a chain."""

    @property
    def place(self) -> Any:
        """Where in the recipe it stands."""

    def as_recipe(self) -> Any:
        """Return its name and settings as a recipe would write them."""

    def build(self, seed: int = 0) -> Any:
        """Return a new component like it."""


@dataclass(frozen=True, eq=False)
class Nested:
    """The default of a parameter that takes a component, in a recipe's words."""

    recipe: Any


def nested(recipe: Any) -> Any:
    """Return the default for a setting that takes a component, written as in a recipe.

    >>> class Onsets(phonekit.Segmenter):
    ...     features: phonekit.Chain = nested(["mfcc", "deltas"])
    """
    return Nested(recipe)


@dataclass_transform(kw_only_default=True)
class Component:
    """A class whose annotated attributes are its constructor, recipe schema and help text.

    - A parameter typed as a kind, `Chain` or `Pipeline` takes a nested component.
    - A parameter named `seed` gets the run's seed. One typed `Path` is relative to the recipe.
    - `__post_init__` refuses settings that make no sense together by raising `PhonekitError`.
      It runs when the recipe is read, so it must be cheap.
    - What is learned goes in attributes that end in `_`, as in scikit-learn.

    >>> from typing import Annotated
    >>> class Gain(phonekit.SignalStep):
    ...     decibels: Annotated[float, "How much louder."] = 6.0
    >>> Gain(decibels=3).decibels
    3
    """

    kind: ClassVar[str]
    single_process: ClassVar[bool] = False
    """Ask not to be copied into worker processes, as a model on a GPU would."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        annotated = dict(inspect.get_annotations(cls))
        if taken := annotated.keys() & vars(Component).keys() - {"single_process"}:
            raise TypeError(f"'{min(taken)}' is a method of Component: rename the parameter")
        if not annotated and cls.__init__ not in _GENERATED_CONSTRUCTORS:
            return
        inherited: list[str] = [each.name for each in fields(cls)] if is_dataclass(cls) else []
        # `dataclass` overlooks a new default for an inherited setting, unless it is annotated.
        for name in inherited:
            if name in vars(cls) and not hasattr(vars(cls)[name], "__get__"):
                annotated.setdefault(name, get_type_hints(cls, include_extras=True)[name])
        cls.__annotations__, handwritten = annotated, "__init__" in vars(cls)
        dataclass(kw_only=True, eq=False)(cls)
        if not handwritten:
            _GENERATED_CONSTRUCTORS.add(cls.__init__)

    @property
    def spec(self) -> Origin | None:
        """The name and settings that it was built from, or None if it was constructed."""
        spec: Origin | None = self.__dict__.get("_spec")
        return spec

    @property
    def title(self) -> str:
        """Its name and package, for messages."""
        if self.spec and self.spec.entry:
            return str(self.spec.entry)
        return f"{self.kind} {type(self).__name__} (from {type(self).__module__})"

    def parts(self) -> Iterator[tuple[str, "Component"]]:
        """Yield the components that it holds directly, each under a stable name."""
        for name, value in vars(self).items():
            if name != "_given" and not self._is_cached(name):
                yield from _held(name, value)

    def walk(self, path: str = "") -> Iterator[tuple[str, "Component"]]:
        """Yield itself and all that it holds, at any depth, with their paths."""
        yield path, self
        for name, part in self.parts():
            yield from part.walk(f"{path}{name}/")

    @property
    def needs_single_process(self) -> bool:
        """Whether it or any of its parts is `single_process`."""
        return any(part.single_process for _, part in self.walk())

    def get_state(self) -> dict[str, Any]:
        """Return what it learned, as named arrays, bytes and JSON. Its parts are saved for it."""
        return {k: v for k, v in vars(self).items() if k.endswith("_") and not k.startswith("_")}

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Take on what `get_state` gave."""
        self.clear_cached()
        vars(self).update(state)

    def clear_cached(self) -> None:
        """Forget its cached properties, as `fit` must if any rests on what was learned."""
        for name in list(filter(self._is_cached, vars(self))):
            del vars(self)[name]

    def summary(self) -> dict[str, Any]:
        """Return what was fitted, as JSON for the results.

        Two keys have a meaning: `notes`, sentences shown to the user, and `curves`, named lists
        of numbers that the report draws as training curves.
        """
        return {}

    def fingerprint(self) -> object:
        """Return anything else that its output depends on, besides its settings and code."""
        return None

    def __getstate__(self) -> dict[str, Any]:
        # Cached properties hold what can be made again and may not pickle, such as a session.
        return {name: value for name, value in vars(self).items() if not self._is_cached(name)}

    def _is_cached(self, name: str) -> bool:
        return isinstance(getattr(type(self), name, None), cached_property)

    def fault(self, what: str) -> PluginError:
        """Return the error for a broken contract. `what` follows its name: "returned NaN"."""
        return PluginError(f"The {self.title} {what}.")

    def blamed(self) -> AbstractContextManager[None]:
        """Return a context in which any exception is reported as this component's fault."""
        return _Blame(self)


class _Blame:
    """Turns exceptions into a component's faults.

    It is no generator, which would cost a short recording's features a few percent."""

    def __init__(self, component: Component) -> None:
        self._component = component

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, PhonekitError):
            raise self._component.fault(raised(error)) from error


def _held(name: str, value: Any) -> Iterator[tuple[str, Component]]:
    if isinstance(value, Component):
        yield name, value
    elif isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _held(f"{name}.{key}", item)
