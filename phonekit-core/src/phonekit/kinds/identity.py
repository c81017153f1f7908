"""Hashes that change whenever a component's output might."""

import hashlib
import sys
import uuid
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from phonekit.data.audio import digest_of
from phonekit.kinds.component import Component


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def identity(component: Component) -> str:
    """A hash of a component's settings, the files they name and its packages' source."""
    own = vars(component)
    if "_identity" not in own:
        # A constructor may keep what it was given under any name.
        public = {k: v for k, v in component.__getstate__().items() if not k.startswith("_")}
        settings = _setting(own.get("_given", {}) | public)
        own["_identity"] = digest_of(class_digest(component), settings, component.fingerprint())
    return str(own["_identity"])


def class_digest(component: object) -> str:
    kind: type = type(component)
    return _class_digest(kind)


@cache
def _class_digest(kind: type) -> str:
    """A hash of the source of the packages that define a class and its bases.

    Only core's is kept from class to class: a plugin that is reloaded has new classes.
    """
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__[:-1]} - {"phonekit"}
    sources = [_source_digest(sys.modules[package]) for package in sorted(packages)]
    return digest_of(kind.__module__, kind.__qualname__, _core_digest(), sources)


def _setting(value: Any) -> Any:
    if isinstance(value, Component):
        return identity(value)
    if isinstance(value, list | tuple):
        return [_setting(item) for item in value]
    if isinstance(value, dict):
        return {key: _setting(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, Path) and value.is_file():
        return file_digest(value)
    return value.tobytes() if hasattr(value, "tobytes") else value


@cache
def _core_digest() -> str:
    return _source_digest(sys.modules["phonekit"])


def _source_digest(module: ModuleType) -> str:
    if folders := getattr(module, "__path__", None):
        files = sorted(file for folder in folders for file in Path(folder).rglob("*.py"))
        return digest_of([file_digest(file) for file in files])
    if (file := getattr(module, "__file__", None)) and Path(file).is_file():
        return file_digest(Path(file))
    return uuid.uuid4().hex  # typed into a notebook: there is no source to compare
