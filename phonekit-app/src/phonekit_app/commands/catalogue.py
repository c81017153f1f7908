"""What is installed, in words: for `phonekit list` and the component reference."""

import ast
import importlib.util
import inspect
import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from phonekit import PhonekitError, host

_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def listed_kinds() -> list[str]:
    """Return the kinds whose names a user can give."""
    return [kind for kind in host.registry().hooks if kind not in ("default", "hook", "command")]


def plural(kind: str) -> str:
    """Return the plural of a kind's name."""
    return {"corpus": "corpora", "items": "items"}.get(kind, f"{kind}s")


def heading(kind: str) -> str:
    """Return the title over a kind's entries."""
    return plural(kind).replace("-", " ").capitalize()


def description(component: type) -> str:
    """Return a component's docstring without its Python example."""
    return (inspect.getdoc(component) or "").partition(">>> ")[0].strip()


def summary(entry: host.Entry) -> str:
    """Return the first paragraph of an entry's documentation, without importing it."""
    text = ""
    with suppress(OSError, SyntaxError, ImportError, PhonekitError, AttributeError):
        if isinstance(entry.target, str):
            module, _, name = entry.target.partition(":")
            text = _docstrings(module).get(name, "")
        elif not isinstance(entry.target, Path):
            text = inspect.getdoc(entry.target) or ""
        elif entry.target.suffix != ".yaml":
            text = "A trained model."
        elif entry.kind == "recipe":
            text = str(host.read_yaml(entry.target).get("description", ""))
        else:
            heading = entry.target.read_text("utf-8").partition("\n")[0]
            text = heading.removeprefix("# ") if heading.startswith("#") else ""
    return " ".join(text.partition("\n\n")[0].split())


def type_in_words(annotation: Any) -> str:
    """Return a setting's type and bounds as a recipe's author would say them."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        bounds = [
            f"{sign} {getattr(note, name):,}"
            for note in arguments[1:]
            for name, sign in _BOUNDS.items()
            if getattr(note, name, None) is not None
        ]
        return " ".join([type_in_words(arguments[0]), ", ".join(bounds)]).strip()
    if origin is Literal:
        return " or ".join(map(str, arguments))
    if inspect.isclass(origin) and hasattr(origin, "__len__"):
        inner = type_in_words(arguments[-1 if hasattr(origin, "keys") else 0])
        return f"{'mapping to' if hasattr(origin, 'keys') else 'list of'} {inner}"
    if origin is not None:
        alternatives = " or ".join(map(type_in_words, arguments)).split(" or ")
        return " or ".join(dict.fromkeys(alternatives))
    words = {
        type(None): "null",
        str: "text",
        float: "number",
        int: "integer",
        bool: "true or false",
    }
    return words.get(annotation) or str(getattr(annotation, "__name__", annotation))


def default_in_words(parameter: host.Parameter) -> str:
    """Return a setting's default as it is written in a recipe."""
    if parameter.name in host.SEED_NAMES:
        return "the run's"
    if parameter.default is host.REQUIRED:
        return "required"
    value = (
        parameter.default.recipe
        if isinstance(parameter.default, host.Nested)
        else parameter.default
    )
    return json.dumps(host.plain(value), ensure_ascii=False, default=repr)


@cache
def _docstrings(module: str) -> dict[str, str]:
    """Return the docstrings of a module's classes and functions, read from its source."""
    package, *inner = module.split(".")
    origin = Path(importlib.util.find_spec(package).origin)  # type: ignore[union-attr, arg-type]
    path = origin.parent.joinpath(*inner) if inner else origin
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    nodes = ast.parse(path.read_bytes()).body
    defined = [node for node in nodes if isinstance(node, ast.ClassDef | ast.FunctionDef)]
    return {node.name: ast.get_docstring(node) or "" for node in defined}
