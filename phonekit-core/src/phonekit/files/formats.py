"""Which registered format reads or writes a file."""

import logging
from functools import cache
from pathlib import Path

from phonekit.errors import PhonekitError, PluginError
from phonekit.kinds.format import LabelFile, LabelFormat
from phonekit.plugins.registry import Entry, registry

log = logging.getLogger("phonekit")


def formats() -> list[LabelFormat]:
    """All that are registered. One that fails to import is reported once and left out."""
    known = registry()
    loaded = (_loaded(known.entry("format", name)) for name in known.names("format"))
    return [each for each in loaded if each is not None]


def label_suffixes() -> set[str]:
    return {suffix for each in formats() for suffix in each.suffixes}


def reader_of(file: LabelFile) -> LabelFormat:
    """By the suffix, and by the content where several formats or none have that suffix."""
    named = [each for each in formats() if file.path.suffix.lower() in each.suffixes]
    if len(named) == 1:
        return named[0]
    for each in named or formats():
        with each.blamed():
            if each.recognises(file):
                return each
    if not file.text.strip():
        raise file.untimed("it is empty.")
    if named:
        raise file.untimed("it is a plain transcript. `phonekit align` times one of phones.")
    known = ", ".join(sorted(label_suffixes()))
    raise file.error(f"This is no label file that phonekit knows. It reads: {known}.")


def writer_of(path: Path) -> LabelFormat:
    """By the path's suffix."""
    suffix = path.suffix.lower()
    writers = formats()
    for each in writers:
        if suffix in each.written:
            return each
    known = ", ".join(sorted(suffix for each in writers for suffix in each.written))
    raise PhonekitError(f"{path}: phonekit writes no {suffix!r} files. Use one of: {known}.")


@cache
def _loaded(entry: Entry) -> LabelFormat | None:
    try:
        loaded: LabelFormat = entry.load()()
    except PluginError as error:
        log.warning("%s", error)
        return None
    return loaded
