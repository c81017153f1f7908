"""A component's parameters, read from its constructor."""

import inspect
import json
import sys
import types
import typing
from contextlib import suppress
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from phonekit.errors import PhonekitError
from phonekit.plugins.place import Text, plain

REQUIRED = inspect.Parameter.empty
"""The default of a setting that has none."""
_PYTHON_WORDS = {"True": True, "False": False, "None": None}
SEED_NAMES = ("seed", "random_state")
"""The settings that get the run's seed."""


@dataclass(frozen=True)
class Parameter:
    """One setting: its `name`, its type as an `annotation`, and its `default` or `REQUIRED`."""

    name: str
    annotation: Any
    default: Any

    @property
    def help(self) -> str:
        """The last string in its `Annotated`."""
        notes = getattr(self.annotation, "__metadata__", ())
        return next((note for note in reversed(notes) if isinstance(note, str)), "")

    @cached_property
    def types(self) -> tuple[Any, ...]:
        """The alternatives of its type."""
        return _alternatives(self.annotation)

    def checked(self, value: Any) -> Any:
        """Return a recipe's value as the parameter's type, or raise `PhonekitError`."""
        if self.annotation is Any:
            return _untyped(value)
        if Path in self.types and isinstance(value, str | Path):
            folder = value.file.parent if isinstance(value, Text) and value.file else Path()
            path = (folder / Path(value).expanduser()).absolute()
            if str not in self.types or path.is_file():  # it may also be a name
                return path
        from pydantic import ValidationError

        try:
            return self._adapter.validate_python(plain(value))
        except ValidationError as error:
            reasons = dict.fromkeys(problem["msg"] for problem in error.errors())
            wanted = " or ".join(reasons).replace(" or Input should", " or")
            raise PhonekitError(f"{wanted}, not {plain(value)!r}.") from None

    @cached_property
    def _adapter(self) -> Any:
        from pydantic import ConfigDict, TypeAdapter

        # Labels such as 2 are text, however they were typed.
        config = ConfigDict(
            coerce_numbers_to_str=True, allow_inf_nan=False, arbitrary_types_allowed=True
        )
        return TypeAdapter(self.annotation, config=config)


@cache
def parameters(cls: type) -> dict[str, Parameter]:
    """Return a class's settings by name, read from its constructor.

    >>> parameters(phonekit.Framewise)["hop_ms"].default
    10.0
    """
    constructor = inspect.getattr_static(cls, "__init__")
    if constructor is object.__init__:
        return {}
    signature = list(inspect.signature(constructor).parameters.values())[1:]
    hints = _hints(cls, constructor)
    factories = {f.name: f.default_factory for f in fields(cls)} if is_dataclass(cls) else {}
    found = {}
    for each in signature:
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            factory = factories.get(each.name, MISSING)
            default = each.default if factory is MISSING else factory()
            found[each.name] = Parameter(each.name, hints.get(each.name, Any), default)
    return found


def _hints(cls: type, constructor: Any) -> dict[str, Any]:
    """Annotations, also where they were written as strings."""
    hints = typing.get_type_hints(cls, include_extras=True) if is_dataclass(cls) else {}
    for name, annotation in constructor.__annotations__.items():
        if name not in hints:
            holder = types.SimpleNamespace(__annotations__={name: annotation})
            with suppress(NameError):  # imported for type checkers only: take any value
                namespace = vars(sys.modules[constructor.__module__])
                hints |= typing.get_type_hints(holder, namespace, include_extras=True)
    return hints


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (typing.Union, types.UnionType):
        return tuple(each for arm in get_args(annotation) for each in _alternatives(arm))
    return (annotation,)


def _untyped(value: Any) -> Any:
    """Without a type to go by, text such as 1e-3 or False is what it spells."""
    if isinstance(value, list):
        return [_untyped(item) for item in value]
    if isinstance(value, Text):
        if value in _PYTHON_WORDS:
            return _PYTHON_WORDS[value]
        with suppress(ValueError):
            return json.loads(value)
    return plain(value) if isinstance(value, str | dict) else value
