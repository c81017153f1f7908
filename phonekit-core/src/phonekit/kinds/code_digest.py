"""A hash of the code behind a class, so that an edited plugin never gets old features.

Installed packages are known by their source files. A plugin that is being written can depend on
more: a module that it imports, or a global that was set from a file or by a script. For such
code the hash follows each name that its functions use, and takes in the value that it has now.
"""

import dis
import importlib.util
import inspect
import pickle
import re
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from phonekit.data import digest_of, file_digest
from phonekit.packages import OWN_PACKAGES

_INSTALLED = re.compile(r"[/\\](site|dist)-packages[/\\]")


def class_digest(cls: type) -> str:
    """Return a hash that changes whenever the code of a class, or a global that it reads, does."""
    packages = {"phonekit"} | {base.__module__.partition(".")[0] for base in cls.__mro__[:-1]}
    sources = [_package_digest(sys.modules.get(package)) for package in sorted(packages)]
    try:
        return digest_of(cls.__module__, cls.__qualname__, sources, _Describer().of(cls))
    except Exception:  # it leads to something that cannot be described, so nothing is reused
        return uuid.uuid4().hex


class _Describer:
    """Describes a value as plain data, with all the editable code and globals that it leads to."""

    def __init__(self) -> None:
        self._seen: dict[tuple[int, tuple[str, ...]], object] = {}

    def of(self, value: Any, names: tuple[str, ...] = ()) -> object:
        """`names` are those that the referring code uses: of a module, only they matter."""
        if isinstance(value, str | bytes | int | float | None):
            return value
        if (key := (id(value), names)) in self._seen:
            return None
        self._seen[key] = value  # kept alive, so that its id stays its own
        if isinstance(value, list | tuple):
            return [self.of(item) for item in value]
        if isinstance(value, dict):
            return [(self.of(name), self.of(item)) for name, item in value.items()]
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, Path):
            return file_digest(value) if value.is_file() else value
        if isinstance(value, ModuleType):
            used = [vars(value)[name] for name in names if name in vars(value)]
            file = Path(vars(value).get("__file__") or "")
            return _library_version(value) or [self.of(each, names) for each in (file, *used)]
        if isinstance(value, type | FunctionType):
            return _library_version(sys.modules.get(value.__module__)) or self._code(value)
        return self._object(value)

    def _code(self, value: type | FunctionType) -> object:
        if isinstance(value, type):
            # The likes of `_abc_impl` and `__dataclass_fields__` follow from the rest.
            own = [
                v for k, v in vars(value).items() if callable(v) or not k.startswith(("__", "_abc"))
            ]
            return self.of([value.__bases__, own])
        codes = list(_nested_code(value.__code__))
        names = tuple(name for code in codes for name in code.co_names)
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        used.append(Path(value.__code__.co_filename))  # for what is looked up by a computed name
        used += [cell.cell_contents for cell in value.__closure__ or ()]
        constants = [c for code in codes for c in code.co_consts if not isinstance(c, CodeType)]
        return (
            [code.co_code for code in codes],
            self.of([names, constants, value.__defaults__, value.__kwdefaults__]),
            [self.of(each, names) for each in (*used, *_imported(codes, value))],
        )

    def _object(self, value: Any) -> object:
        if isinstance(value, property):
            return self.of(value.fget)
        if isinstance(value, cached_property | partial):
            return self.of(
                [value.func, value.args, value.keywords] if callable(value) else value.func
            )
        if (wrapped := inspect.unwrap(value)) is not value:  # by a decorator, such as numba's
            return self.of(wrapped)
        with suppress(Exception):
            return self.of(type(value)), digest_of(pickle.dumps(value))
        return self.of([type(value), getattr(value, "__dict__", None)])


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


def _imported(codes: list[CodeType], function: FunctionType) -> Iterator[object]:
    """The modules that a function imports in its body. Those that cannot be edited are not run."""
    steps = (step for code in codes for step in dis.get_instructions(code))
    for name in (step.argval for step in steps if step.opname == "IMPORT_NAME"):
        # A relative import looks the same here, so both readings are tried.
        for full in (name, f"{function.__globals__.get('__package__')}.{name}".rstrip(".")):
            with suppress(Exception):  # the function itself will report it
                spec = importlib.util.find_spec(full.partition(".")[0])
                if spec and not _is_library(spec.name, spec.origin or ""):
                    yield importlib.import_module(full)


def _library_version(module: ModuleType | None) -> object:
    """Return a stamp that changes with a library or one of our packages; None for other code."""
    package = sys.modules.get(module.__name__.partition(".")[0]) if module else None
    if package is None or package.__name__ == "__main__":
        return None
    if package.__name__.replace("_", "-") in OWN_PACKAGES:
        return _package_digest(package)
    file = vars(package).get("__file__") or ""
    if _is_library(package.__name__, file):
        return package.__name__, file and Path(file).stat().st_mtime
    return None


def _is_library(package: str, file: str) -> bool:
    return package in sys.stdlib_module_names or bool(_INSTALLED.search(file))


@cache
def _package_digest(package: ModuleType | None) -> str:
    folders = vars(package).get("__path__", ()) if package else ()
    files = sorted(file for folder in folders for file in Path(folder).rglob("*.py"))
    return digest_of([file_digest(file) for file in files])
