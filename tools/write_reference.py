"""Write docs/reference.md from the installed commands and components: `make reference`."""

from collections.abc import Iterator
from pathlib import Path

import typer

from phonekit.host import OWN_PACKAGES, Heading, Protocol, Split, parameters, registry
from phonekit_app.cli.arguments import add_command
from phonekit_app.commands import GROUPS
from phonekit_app.commands.catalogue import (
    default_in_words,
    description,
    heading,
    listed_kinds,
    summary,
    type_in_words,
)
from phonekit_app.corpus.settings import CorpusSettings

INTRODUCTION = """# Reference

Every [command](#commands), [recipe key](#recipe-keys), component and [bundled recipe](#recipes).
`phonekit COMMAND --help` and `phonekit list NAME` print the same. `make reference` writes this page
from the code."""
COMMANDS = """## Commands

Every command also takes `--plugin FILE`. Results go to standard output, and progress and warnings
to standard error. `PHONEKIT_TRACEBACK=1` shows where an error came from.

| exit code | meaning |
| --- | --- |
| 0 | All is done. |
| 1 | An error stopped the command. |
| 2 | The command line was wrong. |
| 3 | Some files failed, and the rest were done. |
| 130 | It was interrupted. |"""


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in row)} |" for row in lines)


def settings(*classes: type) -> str:
    rows = [
        [f"`{p.name}`", f"`{default_in_words(p)}`", type_in_words(p.annotation), p.help]
        for cls in classes
        for p in parameters(cls).values()
    ]
    return table(["setting", "default", "type", "meaning"], rows) if rows else ""


def command(name: str) -> Iterator[str]:
    """Yield a command's heading, purpose, arguments and options, as `--help` has them."""
    app = typer.Typer(add_completion=False)
    add_command(app, name, registry().entry("command", name).load())
    built = typer.main.get_command(app)
    rows = [
        [f"`{' '.join([', '.join(each.opts), each.metavar or '']).strip()}`", each.help]
        for each in built.params
        if each.param_type_name == "option" and each.name != "plugin"
    ]
    purpose, *arguments = built.help.split("\n\n")
    yield from (f"### `phonekit {name}`", purpose)
    yield "\n".join("- `{}`: {}".format(*each.split(": ", 1)) for each in arguments)
    yield table(["option", "meaning"], rows) if rows else ""


def parts() -> Iterator[str]:
    yield from (INTRODUCTION, COMMANDS)
    for group in GROUPS.values():
        for name in group:
            yield from command(name)
    yield from ("## Recipe keys", settings(Heading, Protocol))
    yield from ("### `corpus`", settings(CorpusSettings), "### `split`", settings(Split))
    for kind in listed_kinds():
        yield f"## {heading(kind)}"
        entries = [entry for entry in registry().entries(kind) if entry.package in OWN_PACKAGES]
        if kind not in registry().component_kinds or not any(
            parameters(entry.load()) for entry in entries
        ):
            yield table(["name", "what it is"], [[f"`{e.name}`", summary(e)] for e in entries])
            continue
        for entry in entries:
            yield from (f"### `{entry.name}`", description(entry.load()), settings(entry.load()))


def reference() -> str:
    return "\n\n".join(filter(None, parts())) + "\n"


if __name__ == "__main__":
    Path(__file__).parents[1].joinpath("docs", "reference.md").write_text(reference(), "utf-8")
