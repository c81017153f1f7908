"""`phonekit new-plugin`."""

import keyword
import re
import shlex
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal, Self

from jinja2 import Environment, PackageLoader, StrictUndefined

from phonekit import PhonekitError
from phonekit.host import registry
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.formats.destination import write_text


@command
def new_plugin(
    name: Annotated[str, "Its name in recipes."],
    *,
    kind: Annotated[
        Literal["feature", "classifier", "segmenter", "metric"], "The kind of component."
    ],
    out: Annotated[Path | None, Usage("DIR"), "The package's folder. By default NAME."] = None,
) -> Outcome[Path]:
    """Write a working plugin package, with a recipe and tests, to make your own.

    >>> (phonekit_app.new_plugin("loudest", kind="feature").value / "pyproject.toml").exists()
    True
    """
    names, folder = _Names.of(name, kind), out or Path(name)
    _write_package(names, folder)
    steps = (
        f"Wrote {folder}. Your code goes in src/{names.module}/{names.kind}.py. Next:\n\n"
        f"  cd {shlex.quote(str(folder))}\n"
        '  pip install -e ".[test]"\n'
        "  pytest\n"
        f"  phonekit run {names.name}-demo"
    )
    return Outcome(folder, output=[steps])


@dataclass(frozen=True)
class _Names:
    """What a plugin is called in recipes, by pip and in Python."""

    kind: str
    name: str
    package: str
    module: str
    cls: str

    @classmethod
    def of(cls, name: str, kind: str) -> Self:
        if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
            raise PhonekitError(
                f"'{name}' cannot name a plugin. Use lower-case letters, digits and hyphens, "
                "beginning with a letter, as in zero-crossings."
            )
        name = name.removeprefix("phonekit-")
        words = re.split("[-_]", name)
        package, module = "-".join(["phonekit", *words]), "_".join(["phonekit", *words])
        if registry().has(kind, name):
            raise PhonekitError(f"The {registry().entry(kind, name)} exists. Choose another name.")
        if package in registry().packages or find_spec(module):
            raise PhonekitError(f"The package {package} is installed. Choose another name.")
        title = "".join(word.title() for word in words)
        usable = title.isidentifier() and not keyword.iskeyword(title)
        return cls(kind, name, package, module, title if usable else f"My{title}")


def _write_package(names: _Names, folder: Path) -> None:
    if folder.is_file() or any(not file.name.startswith(".") for file in folder.glob("*")):
        raise PhonekitError(f"{folder} is not empty, and nothing is replaced. Give another --out.")
    source = f"src/{names.module}"
    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "hooks.py": f"{source}/__init__.py",
        f"{names.kind}.py": f"{source}/{names.kind}.py",
        "recipe.yaml": f"{source}/demo.yaml",
        "test.py": f"tests/test_{names.module}.py",
    }
    templates = Environment(
        loader=PackageLoader("phonekit_app.commands"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    for template, file in files.items():
        write_text(folder / file, templates.get_template(f"{template}.jinja").render(asdict(names)))
