"""What is installed, in words: for `phonekit list` and the component reference."""

import ast
import importlib.util
import inspect
import json
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from phonekit import PhonekitError, suggest
from phonekit.host import (
    OWN_PACKAGES,
    REQUIRED,
    SEED_NAMES,
    Entry,
    Nested,
    Parameter,
    parameters,
    plain,
    read_yaml,
    registry,
)

_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def listed_kinds() -> list[str]:
    """Return the kinds whose names a user can give."""
    return [kind for kind in registry().hooks if kind not in ("default", "hook")]


def listing(what: str | None) -> str:
    """Everything, one kind, or all that has one name."""
    kinds = [kind for kind in listed_kinds() if what in (None, kind, plural(kind))]
    if kinds:
        return "\n\n".join(_overview(kind) for kind in kinds if registry().names(kind))
    names = {name for kind in listed_kinds() for name in registry().names(kind)}
    if what not in names:
        hint = suggest(str(what), {*names, *map(plural, listed_kinds())})
        raise PhonekitError(f"'{what}' is no kind, component or recipe. {hint}")
    found = [registry().entry(kind, what) for kind in listed_kinds() if registry().has(kind, what)]
    return "\n\n".join("\n".join(_description(entry)) for entry in found)


def plural(kind: str) -> str:
    return kind if kind.endswith("s") else f"{kind}s"


def summary(entry: Entry) -> str:
    """The first paragraph of its documentation, found without importing it."""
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
            text = str(read_yaml(entry.target).get("description", ""))
        else:
            heading = entry.target.read_text("utf-8").partition("\n")[0]
            text = heading.removeprefix("# ") if heading.startswith("#") else ""
    return " ".join(text.partition("\n\n")[0].split())


def type_in_words(annotation: Any) -> str:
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


def default_in_words(parameter: Parameter) -> str:
    if parameter.name in SEED_NAMES:
        return "the run's"
    if parameter.default is REQUIRED:
        return "required"
    value = parameter.default.recipe if isinstance(parameter.default, Nested) else parameter.default
    return json.dumps(plain(value), ensure_ascii=False, default=repr)


def _overview(kind: str) -> str:
    entries = registry().entries(kind)
    names = [entry.name for entry in entries]
    width, lines = max(map(len, names)), [plural(kind).replace("-", " ").capitalize()]
    room = max(shutil.get_terminal_size((120, 0)).columns - width - 4, 30)
    for entry in entries:
        about = summary(entry)
        if names.count(entry.name) > 1:
            about = f"CLASH: {entry.package} is one of several packages with this name."
        elif entry.package not in OWN_PACKAGES:
            about = f"({entry.package}) {about}"
        lines.append(f"  {entry.name:{width}}  {textwrap.shorten(about, room, placeholder=' …')}")
    return "\n".join(line.rstrip() for line in lines)


def _description(entry: Entry) -> Iterator[str]:
    yield f"{entry.name}: {entry.kind} from {entry.package}\n"
    if isinstance(entry.target, Path):
        yield f"{entry.target}\n"
        yield entry.target.read_text("utf-8") if entry.target.suffix == ".yaml" else summary(entry)
        return
    cls = entry.load()
    yield f"{inspect.getdoc(cls)}\n"
    for each in parameters(cls).values():
        yield f"  {each.name} = {default_in_words(each)}  ({type_in_words(each.annotation)})"
        yield from textwrap.wrap(each.help, 96, initial_indent=" " * 6, subsequent_indent=" " * 6)


@cache
def _docstrings(module: str) -> dict[str, str]:
    """Those of a module's classes, from its source."""
    package, *inner = module.split(".")
    origin = Path(importlib.util.find_spec(package).origin)  # type: ignore[union-attr, arg-type]
    path = origin.parent.joinpath(*inner) if inner else origin
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    nodes = ast.parse(path.read_bytes()).body
    return {n.name: ast.get_docstring(n) or "" for n in nodes if isinstance(n, ast.ClassDef)}
