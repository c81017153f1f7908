"""The commands. Each is one function, in the file of its name, that prints nothing."""

from collections.abc import Callable, Mapping
from typing import Any

from phonekit import hookimpl, hookspec

GROUPS = {
    "Label recordings": ("align", "transcribe", "segment", "classify", "features"),
    "Use the labels": ("review", "measure"),
    "Run experiments": ("run", "train", "score", "compare"),
    "Look after a corpus": ("check", "convert", "plot"),
    "Extend": ("list", "new-plugin"),
}
"""The built-in commands, under their headings in `phonekit --help`."""


class _Hooks:
    @staticmethod
    @hookspec
    def phonekit_commands() -> Mapping[str, str | Callable[..., Any]]:  # type: ignore[empty-body]
        """Functions marked with `phonekit_app.command`, each as itself or `"module:function"`."""


@hookimpl
def phonekit_hooks() -> dict[str, Any]:
    return {"command": _Hooks.phonekit_commands}


@hookimpl
def phonekit_commands() -> dict[str, str]:
    names = {name: name.replace("-", "_") for group in GROUPS.values() for name in group}
    return {name: f"{__name__}.{python}:{python}" for name, python in names.items()}


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {
        "aligner": f"{__name__}.align:align_text",
        "transcriber": f"{__name__}.transcribe:transcribe_audio",
    }
