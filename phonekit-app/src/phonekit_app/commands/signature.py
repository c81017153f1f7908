"""A command's parameters, read from its signature, and the check of its arguments."""

import functools
import glob
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

from phonekit import PhonekitError
from phonekit.host import Parameter

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Usage:
    """How a parameter is written on the command line. It goes in the parameter's `Annotated`.

    Args:
        metavar: What stands for its value in `--help`.
        flags: Its spellings. By default `--NAME`, with hyphens for underscores.

    >>> phonekit_app.Usage("TIER", ("--within", "--tier")).metavar
    'TIER'
    """

    metavar: str
    flags: tuple[str, ...] = ()


def command(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function a command: its arguments are checked against its annotations.

    Text is then taken for a `Path`, one value for a sequence, and a pattern such as `*.wav` for
    the paths that it matches.

    >>> from collections.abc import Sequence
    >>> from pathlib import Path
    >>> @phonekit_app.command
    ... def names(paths: Sequence[Path]) -> list[str]:
    ...     return [path.name for path in paths]
    >>> names("a.w*")
    ['a.wav']
    """

    @functools.wraps(function)
    def checking(*args: P.args, **kwargs: P.kwargs) -> R:
        bound = inspect.signature(function).bind(*args, **kwargs)
        for name, parameter in parameters_of(function).items():
            if name in bound.arguments and bound.arguments[name] is not parameter.default:
                bound.arguments[name] = _checked(parameter, bound.arguments[name])
        return function(*bound.args, **bound.kwargs)

    return checking


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    """Return a function's parameters by name. One without an annotation takes text."""
    hints, signature = get_type_hints(function, include_extras=True), inspect.signature(function)
    return {n: Parameter(n, hints.get(n, str), p.default) for n, p in signature.parameters.items()}


def value_type(parameter: Parameter) -> tuple[Any, bool]:
    """Return the type of one value of a parameter, and whether it takes several."""
    first = parameter.types[0]
    several = get_origin(first) in (Sequence, list)
    return (get_args(first)[0] if several else first), several


def _checked(parameter: Parameter, value: Any) -> Any:
    kind, several = value_type(parameter)
    if several:
        value = [value] if isinstance(value, str | os.PathLike | Mapping) else list(value or ())
    if kind is Path:  # which stays relative, for the messages
        return [p for each in value for p in _matches(each)] if several else _path(value)
    if get_origin(kind) is Mapping:
        return value
    try:
        return parameter.checked(os.fspath(value) if isinstance(value, os.PathLike) else value)
    except PhonekitError as error:
        raise PhonekitError(f"{parameter.name}: {error}") from None


def _path(value: str | Path) -> Path:
    return Path(os.path.expanduser(value))  # noqa: PTH111, which fails on a name such as ~a.wav


def _matches(pattern: str | Path) -> list[Path]:
    """Expand `*` and `?`, which the shells of Windows leave to the program. Brackets are text."""
    path = _path(pattern)
    if path.exists():
        return [path]
    found = glob.glob(str(path).replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return sorted(map(Path, found)) or [path]
