"""Write docs/api.md from the public names' docstrings: `make reference`."""

import ast
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

MODULES = (
    "phonekit",
    "phonekit.parallel",
    "phonekit.testing",
    "phonekit_app",
    "phonekit_features",
    "phonekit_classifiers",
    "phonekit_segmenters.phonetics",
    "phonekit_segmenters.pronunciation",
    "phonekit_segmenters.alignment",
    "phonekit.host",
)
INTRODUCTION = """# Python API

Every public name; any other may change. `make reference` writes this page from the docstrings.
Their examples run as tests, with `numpy as np`, `phonekit` and `phonekit_app` imported, in a folder
with a recording `a.wav` with `a.txt` and `a.TextGrid`, and a labelled corpus `mine/`."""


def source_tree(module_name: str) -> tuple[ast.Module, Path]:
    """Return a module's syntax tree, from its stub if it imports its names lazily."""
    file = Path(importlib.import_module(module_name).__file__)
    file = file.with_suffix(".pyi") if file.with_suffix(".pyi").exists() else file
    return ast.parse(file.read_bytes()), file


def definition(module_name: str, name: str) -> tuple[ast.stmt, str]:
    """Return the statement that defines a name, following imports, and its docstring."""
    tree, file = source_tree(module_name)
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and name in (each.name for each in node.names):
            package = module_name if file.stem == "__init__" else module_name.rpartition(".")[0]
            return definition(f"{package}.{node.module}" if node.level else node.module, name)
    return next((node, text) for found, node, text in members(tree) if found == name)


def members(holder: ast.Module | ast.ClassDef) -> Iterator[tuple[str, ast.stmt, str]]:
    """Yield the name, statement and docstring of each function, class and assignment."""
    for node, after in zip(holder.body, [*holder.body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            text = inspect.cleandoc(after.value.value) if isinstance(after, ast.Expr) else ""
            yield ast.unparse(target), node, text or help_text(node)


def help_text(node: ast.stmt) -> str:
    """Return the string that ends a setting's `Annotated`, if it has one."""
    match getattr(node, "annotation", None):
        case ast.Subscript(ast.Name("Annotated"), ast.Tuple([*_, ast.Constant(str(text))])):
            return text
    return ""


def is_field(node: ast.stmt) -> bool:
    return isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_")


def signature(name: str, node: ast.stmt) -> str:
    """Return a name with its parameters and their defaults, its fields, or its base classes."""
    if isinstance(node, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, node.bases))
        if (node.decorator_list and not bases) or bases == "NamedTuple":
            bases = ", ".join(each.target.id for each in node.body if is_field(each))
        return f"class {name}({bases})" if bases else f"class {name}"
    if not isinstance(node, ast.FunctionDef) or "property" in "".join(
        map(ast.unparse, node.decorator_list)
    ):
        return name
    for each in ast.walk(node.args):
        if isinstance(each, ast.arg):
            each.annotation = None
    return f"{name}({re.sub(r'^(self|cls)(, |$)', '', ast.unparse(node.args))})"


def markdown(docstring: str) -> Iterator[str]:
    """Yield a docstring's paragraphs, with examples as code and sections as lists."""
    prose, marker, example = docstring.partition(">>> ")
    for paragraph in prose.strip().split("\n\n"):
        if section := re.fullmatch(r"(\w+):\n(.*)", paragraph, re.DOTALL):
            items = re.sub(r"\n +", " ", textwrap.dedent(section[2]))
            listed = re.sub(r"(?m)^([\w, *]+): ", r"- `\1`: ", items)
            yield listed if listed != items else f"{section[1]}: {items}"
        else:
            yield paragraph
    if marker:
        yield f"```pycon\n{marker}{example}\n```"


def first_paragraph(text: str) -> str:
    return " ".join(text.partition("\n\n")[0].split())


def parts() -> Iterator[str]:
    yield INTRODUCTION
    for module_name in MODULES:
        module = importlib.import_module(module_name)
        yield from (f"## `{module_name}`", first_paragraph(module.__doc__))
        for name in sorted(module.__all__, key=str.casefold):
            node, text = definition(module_name, name)
            yield from (f"### `{signature(name, node)}`", *markdown(text))
            if isinstance(node, ast.ClassDef):
                yield "\n".join(
                    f"- `{signature(member, inner)}`: {first_paragraph(about)}"
                    for member, inner, about in members(node)
                    if about and (member == "__call__" or not member.startswith("_"))
                )


def api() -> str:
    return "\n\n".join(filter(None, parts())) + "\n"


if __name__ == "__main__":
    Path(__file__).parents[1].joinpath("docs", "api.md").write_text(api(), "utf-8")
