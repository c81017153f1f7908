"""A command's arguments and options, generated from the signature of its function."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from phonekit import PhonekitError, host
from phonekit_app.cli.output import show
from phonekit_app.commands.signature import parameters_of, value_type

Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE", help="Load one .py plugin.")
]
_METAVARS = {Path: "PATH", int: "N", float: "NUMBER"}
_KEYWORD = inspect.Parameter.KEYWORD_ONLY


def add_command(app: typer.Typer, name: str, function: Callable[..., Any]) -> None:
    """Add a function to `app`. Its keyword-only parameters are options, the others arguments."""
    parameters = parameters_of(function)
    fixed = {"progress": True} if parameters.pop("progress", None) else {}
    options = {n for n, p in inspect.signature(function).parameters.items() if p.kind is _KEYWORD}

    def call(**typed: Any) -> None:
        del typed["plugin"]  # loaded before the command was looked up
        given = {key: value for key, value in typed.items() if value not in (None, [])}
        given |= {key: _option_value(parameters[key], given[key]) for key in options & set(given)}
        show(function(**given, **fixed))

    declared = [_declared(each, option=key in options) for key, each in parameters.items()]
    plugin = inspect.Parameter("plugin", _KEYWORD, default=None, annotation=Plugins)
    call.__signature__ = inspect.Signature([*declared, plugin])  # type: ignore[attr-defined]
    summary = (inspect.getdoc(function) or "").partition("\n\n")[0]
    arguments = [f"{_metavar(p)}: {p.help}" for key, p in parameters.items() if key not in options]
    app.command(name, help="\n\n".join([summary, *arguments]))(call)


def _declared(parameter: host.Parameter, *, option: bool) -> inspect.Parameter:
    """Return the parameter as typer takes it. Every option is a list, so that no value is lost."""
    kind, several = value_type(parameter)
    bounds = {"min": _note(parameter, "ge"), "max": _note(parameter, "le")}
    if kind is bool:
        flag = _flags(parameter)[0]
        flags = f"{flag}/--no-{flag[2:]}" if parameter.default is True else flag
        info = typer.Option(flags, help=parameter.help, show_default=False)
    elif option:
        about = parameter.help + (" May be repeated." if several else "")
        if parameter.default not in (host.REQUIRED, None, ()):
            about += f" By default {parameter.default}."
        info = typer.Option(*_flags(parameter), metavar=_metavar(parameter), help=about, **bounds)
    else:
        info = typer.Argument(metavar=_metavar(parameter), hidden=True, **bounds)
    typed: Any = kind if kind in (bool, *_METAVARS) else str
    if several or (option and kind is not bool):
        typed = list[typed]
    default = host.REQUIRED if parameter.default is host.REQUIRED else None
    annotation = Annotated[typed, info]
    return inspect.Parameter(parameter.name, _KEYWORD, default=default, annotation=annotation)


def _option_value(parameter: host.Parameter, values: Any) -> Any:
    kind, several = value_type(parameter)
    hint = f"'{_flags(parameter)[0]}'"
    if kind is bool:
        return values
    if get_origin(kind) is Mapping:
        return [_override(text) for text in values]
    if get_origin(kind) is Literal and not set(values) <= set(get_args(kind)):
        raise typer.BadParameter(f"choose from {', '.join(get_args(kind))}.", param_hint=hint)
    if not several and len(set(values)) > 1:
        given = " and ".join(map(str, values))
        raise typer.BadParameter(f"it takes one value, not {given}.", param_hint=hint)
    return values if several else values[0]


def _override(text: str) -> dict[str, Any]:
    """Read KEY=VALUE. The value is YAML, or text that a file would have to quote, such as *_0."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise PhonekitError(f"--set takes KEY=VALUE, as in --set seed=1, not '{text}'.")
    try:
        return {key.strip(): value if value.startswith("#") else host.parse_yaml(value)}
    except PhonekitError:
        if value.startswith(("[", "{")) and ("," in value or ":" in value):
            raise
        return {key.strip(): value}


def _note(parameter: host.Parameter, field: str) -> Any:
    """Return a field of the `Usage` or the bounds in a parameter's `Annotated`, or None."""
    notes = (getattr(note, field, None) for note in get_args(parameter.annotation)[1:])
    return next((note for note in notes if note is not None), None)


def _flags(parameter: host.Parameter) -> tuple[str, ...]:
    return _note(parameter, "flags") or (f"--{parameter.name.replace('_', '-')}",)


def _metavar(parameter: host.Parameter) -> str:
    kind, _ = value_type(parameter)
    choices = "|".join(get_args(kind)) if get_origin(kind) is Literal else None
    return _note(parameter, "metavar") or choices or _METAVARS.get(kind, parameter.name.upper())
