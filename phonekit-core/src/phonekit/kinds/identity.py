"""A component's identity: a hash that changes whenever its output might."""

import hashlib
from pathlib import Path
from typing import Any

from phonekit.data import digest_of, file_digest
from phonekit.kinds.code_digest import class_digest
from phonekit.kinds.component import Component


def identity(component: Component) -> str:
    """Return a hash of a component's settings, the files that they name, and its code.

    >>> identity(phonekit.feature("deltas")) == identity(phonekit.feature("deltas", order=2))
    False
    """
    own = vars(component)
    if "_identity" not in own:
        # A constructor may keep what it was given under any name.
        public = {k: v for k, v in component.__getstate__().items() if not k.startswith("_")}
        settings = _setting(own.get("_given", {}) | public)
        code = class_digest(type(component))
        own["_identity"] = digest_of(code, settings, component.fingerprint())
    return str(own["_identity"])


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
    content = value.tobytes() if hasattr(value, "tobytes") else value
    return hashlib.sha256(content).digest() if isinstance(content, bytes) else value
