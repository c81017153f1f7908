"""Which registered format reads or writes a file."""

import logging
from functools import lru_cache
from pathlib import Path

from phonekit import LabelFile, LabelFormat, PhonekitError, PluginError
from phonekit.host import Registry, registry

log = logging.getLogger("phonekit")


def formats() -> list[LabelFormat]:
    """Return the registered formats. One that is broken is reported once and left out."""
    return _loaded(registry(), len(registry().packages))


def label_suffixes() -> set[str]:
    """Return the suffixes that some format reads."""
    return {suffix for each in formats() for suffix in each.suffixes}


def reader_of(file: LabelFile) -> LabelFormat:
    """Return a file's format: by its suffix, or by its content where that does not tell."""
    suffix = file.path.suffix.lower()
    named = [each for each in formats() if suffix in each.suffixes]
    if len(named) == 1:
        return named[0]
    for each in named or formats():
        with each.blamed():
            if each.recognises(file):
                return each
    if not file.text.strip():
        raise file.untimed("it is empty.")
    if suffix == ".json":
        raise file.untimed("it is not the JSON of Whisper, EMU or an aligner.")
    if named:
        raise file.untimed("it is a plain transcript. `phonekit align` times it.")
    known = ", ".join(sorted(label_suffixes()))
    raise file.error(f"This is no label file that phonekit knows. It reads: {known}.")


def writer_of(path: Path) -> LabelFormat:
    """Return the format that writes files with a path's suffix."""
    suffix = path.suffix.lower()
    writers = formats()
    for each in writers:
        if suffix in each.written:
            return each
    known = ", ".join(sorted(suffix for each in writers for suffix in each.written))
    raise PhonekitError(f"{path}: phonekit writes no {suffix!r} files. Use one of: {known}.")


@lru_cache(maxsize=1)
def _loaded(known: Registry, packages: int) -> list[LabelFormat]:
    """Return an instance of each format. They are kept until another package is registered."""
    loaded = []
    for name in known.names("format"):
        try:
            loaded.append(known.entry("format", name).load()())
        except PluginError as error:
            log.warning("%s", error)
    return loaded
