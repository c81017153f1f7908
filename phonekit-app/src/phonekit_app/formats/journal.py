"""The record, kept in an output folder, of which files phonekit wrote there and from what."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from phonekit.host import file_digest, replacing

NAME = ".phonekit-journal"


class Journal:
    """A folder's journal. A file's line is written before the file, so a kill loses neither.

    A line holds two JSON values with a tab between them: details, which may be long and are read
    on demand, and an entry. The entry has the file's `name` below the folder, its `hash`, the
    `key` of what it was made from, and any other facts.

    Attributes:
        entries: The latest entry of each name.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / NAME
        self.entries: dict[str, dict[str, Any]] = {}
        self._starts: dict[str, int] = {}
        self._offset = 0
        self._catch_up()

    def __len__(self) -> int:
        return len(self.entries)

    def key_of(self, name: str) -> str | None:
        """Return what a file was made from, if it is there exactly as phonekit wrote it."""
        if not (path := self.folder / name).is_file():
            return None
        self._catch_up()
        entry = self.entries.get(name)
        return entry["key"] if entry and file_digest(path) == entry["hash"] else None

    def details(self, name: str) -> Any:
        """Return the details that were recorded with a file."""
        with self._path.open("rb") as file:
            file.seek(self._starts[name])
            return json.loads(file.readline().rpartition(b"\t")[0] or "null")

    def write(self, name: str, key: str, content: bytes, details: Any = None, **facts: Any) -> None:
        """Write a file whole or not at all, and record it."""
        with replacing(self.folder / name) as partial:
            partial.write_bytes(content)
            self.record(name, key, hashlib.sha256(content).hexdigest(), details, **facts)

    def record(self, name: str, key: str, written: str, details: Any = None, **facts: Any) -> None:
        """Record a file whose SHA-256 is `written`."""
        entry = {"name": name, "hash": written, "key": key, **facts}
        parts = tuple(json.dumps(part, separators=(",", ":")).encode() for part in (details, entry))
        with self._path.open("ab") as file:
            file.write(b"\n%s\t%s" % parts)  # the break comes first, to close a line cut short
        self._catch_up()

    def _catch_up(self) -> None:
        """Take in the new lines, also those of another command that writes here at once."""
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(self._offset)
            for line in file:
                with suppress(ValueError, TypeError):  # a line that was cut short
                    entry = json.loads(line[line.rfind(b"\t") + 1 :])
                    name, self._offset = entry["name"], file.tell()
                    self.entries[name], self._starts[name] = entry, self._offset - len(line)
