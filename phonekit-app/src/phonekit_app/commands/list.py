"""`phonekit list`."""

import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from phonekit import PhonekitError, suggest
from phonekit.host import OWN_PACKAGES, Entry, parameters, registry
from phonekit_app.commands.catalogue import (
    default_in_words,
    description,
    heading,
    listed_kinds,
    plural,
    summary,
    type_in_words,
)
from phonekit_app.commands.signature import Usage, command


@command
def list(
    what: Annotated[str | None, Usage("KIND_OR_NAME"), "Such as 'features' or 'mfcc'."] = None,
) -> str:
    """List the components and recipes, or describe one.

    >>> phonekit_app.list("mfcc").splitlines()[0]
    'mfcc: feature from phonekit-features'
    """
    kinds = [kind for kind in listed_kinds() if what in (None, kind, plural(kind))]
    if kinds:
        return "\n\n".join(_overview(kind) for kind in kinds if registry().names(kind))
    names = {name for kind in listed_kinds() for name in registry().names(kind)}
    if what not in names:
        hint = suggest(str(what), {*names, *map(plural, listed_kinds())})
        raise PhonekitError(f"'{what}' is no kind, component or recipe. {hint}")
    found = [registry().entry(kind, what) for kind in listed_kinds() if registry().has(kind, what)]
    return "\n\n".join("\n".join(_description(entry)) for entry in found)


def _overview(kind: str) -> str:
    entries = registry().entries(kind)
    names = [entry.name for entry in entries]
    width, lines = max(map(len, names)), [heading(kind)]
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
    yield f"{description(cls)}\n"
    for each in parameters(cls).values():
        yield f"  {each.name} = {default_in_words(each)}  ({type_in_words(each.annotation)})"
        yield from textwrap.wrap(each.help, 96, initial_indent=" " * 6, subsequent_indent=" " * 6)
