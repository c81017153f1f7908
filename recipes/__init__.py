"""Registers the recipes in this folder, and the demo corpus."""

from pathlib import Path

from phonekit import hookimpl

_FOLDER = Path(__file__).resolve().parent


@hookimpl
def phonekit_recipes() -> dict[str, Path]:
    files = _FOLDER.rglob("*.yaml")
    return {file.relative_to(_FOLDER).with_suffix("").as_posix(): file for file in files}


@hookimpl
def phonekit_defaults() -> dict[str, Path]:
    return {"demo corpus": _FOLDER / "demo"}
