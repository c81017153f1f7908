"""The record, kept in an output folder, of which files phonekit wrote there and from what."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from phonekit.atomic import replacing
from phonekit.plugins.identity import file_digest

NAME = ".phonekit-journal"


class Journal:
    """One JSON line for each file, written before the file, so that a kill loses neither."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / NAME
        self._known = {line["name"]: (line["hash"], line["key"]) for line in self._lines()}

    def __len__(self) -> int:
        return len(self._known)

    def key_of(self, name: str) -> str | None:
        """What a file was made from, if it is there exactly as phonekit wrote it."""
        written, key = self._known.get(name, (None, None))
        path = self.folder / name
        return key if written and path.is_file() and file_digest(path) == written else None

    def write(self, name: str, key: str, content: bytes, **facts: Any) -> None:
        written = hashlib.sha256(content).hexdigest()
        with replacing(self.folder / name) as partial:
            partial.write_bytes(content)
            self.record(name, key, written, **facts)

    def record(self, name: str, key: str, written: str, **facts: Any) -> None:
        line = json.dumps({"name": name, "hash": written, "key": key, **facts})
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{line}")  # the break comes first, to close a line that was cut short
        self._known[name] = written, key

    def facts(self) -> Iterator[dict[str, Any]]:
        """The latest line of each file that is still as it was written."""
        due = dict(self._known)
        for line in self._lines():
            name = line["name"]
            if due.get(name) == (line["hash"], line["key"]) and self.key_of(name):
                del due[name]
                yield line

    def _lines(self) -> Iterator[dict[str, Any]]:
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for text in file:
                with suppress(ValueError):
                    yield json.loads(text)
