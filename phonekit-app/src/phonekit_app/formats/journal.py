"""The record, kept in an output folder, of which files phonekit wrote there and from what."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from phonekit.host import file_digest, replacing

NAME = ".phonekit-journal"


class Journal:
    """One JSON line for each file, written before the file, so that a kill loses neither."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / NAME
        self._known: dict[str, tuple[str, str]] = {}
        self._offset = 0
        self._catch_up()

    def __len__(self) -> int:
        return len(self._known)

    def key_of(self, name: str) -> str | None:
        """What a file was made from, if it is there exactly as phonekit wrote it."""
        if not (path := self.folder / name).is_file():
            return None
        self._catch_up()
        written, key = self._known.get(name, (None, None))
        return key if written and file_digest(path) == written else None

    def write(self, name: str, key: str, content: bytes, **facts: Any) -> None:
        written = hashlib.sha256(content).hexdigest()
        with replacing(self.folder / name) as partial:
            partial.write_bytes(content)
            self.record(name, key, written, **facts)

    def record(self, name: str, key: str, written: str, **facts: Any) -> None:
        line = json.dumps({"name": name, "hash": written, "key": key, **facts})
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{line}")  # the break comes first, to close a line that was cut short

    def facts(self, kind: str) -> Iterator[tuple[str, Any]]:
        """Each file that is still as it was written, with its facts of one kind if it has any."""
        self._catch_up()
        due = dict(self._known)
        for line, _ in self._lines(0):
            name = line["name"]
            if due.get(name) == (line["hash"], line["key"]):
                del due[name]
                if line.get(kind) and self.key_of(name):
                    yield name, line[kind]

    def _catch_up(self) -> None:
        """Take in the new lines, also those of another command that writes here at once."""
        for line, offset in self._lines(self._offset):
            self._known[line["name"]], self._offset = (line["hash"], line["key"]), offset

    def _lines(self, offset: int) -> Iterator[tuple[dict[str, Any], int]]:
        """Each whole line from an offset on, with the offset after it."""
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(offset)
            for text in file:
                with suppress(ValueError):
                    yield json.loads(text), file.tell()
