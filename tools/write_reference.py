"""Write docs/reference.md from the installed components: `make reference`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from phonekit.host import OWN_PACKAGES, Heading, Protocol, Split, parameters, registry
from phonekit_app.commands.catalogue import (
    default_in_words,
    listed_kinds,
    plural,
    summary,
    type_in_words,
)
from phonekit_app.corpus.settings import CorpusSettings

INTRODUCTION = """# Reference

Every recipe key, component and bundled recipe. `phonekit list NAME` prints one of them.
`make reference` writes this page from the code."""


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


def parts() -> Iterator[str]:
    yield from (INTRODUCTION, "## Recipe keys", settings(Heading, Protocol))
    yield from ("### `corpus`", settings(CorpusSettings), "### `split`", settings(Split))
    for kind in listed_kinds():
        yield f"## {plural(kind).replace('-', ' ').capitalize()}"
        entries = [entry for entry in registry().entries(kind) if entry.package in OWN_PACKAGES]
        if kind not in registry().component_kinds or not any(
            parameters(entry.load()) for entry in entries
        ):
            yield table(["name", "what it is"], [[f"`{e.name}`", summary(e)] for e in entries])
            continue
        for entry in entries:
            about = f"{inspect.getdoc(entry.load())} In `{entry.package}`."
            yield from (f"### `{entry.name}`", about, settings(entry.load()))


def reference() -> str:
    return "\n\n".join(filter(None, parts())) + "\n"


if __name__ == "__main__":
    Path(__file__).parents[1].joinpath("docs", "reference.md").write_text(reference(), "utf-8")
