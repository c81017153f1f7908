"""Where in a recipe a value was written, for messages and relative paths."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from phonekit.errors import PhonekitError


class Text(str):
    """A string that remembers its file and line."""

    file: Path | None = None
    line: int = 0

    def at(self, file: Path | None, line: int) -> Self:
        self.file, self.line = file, line
        return self


def plain(value: Any) -> Any:
    """Return the same data with ordinary strings, lists and dicts, as YAML and JSON take it."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    return str(value) if isinstance(value, str | Path) else value


class RecipeError(PhonekitError):
    """A mistake in a recipe, whose message already has its place."""


@dataclass(frozen=True)
class Place:
    """Where a value stands in a recipe: the `keys` that lead to it."""

    keys: tuple[str, ...] = ()

    def __truediv__(self, key: str) -> "Place":
        return Place((*self.keys, key if isinstance(key, str) else str(key)))

    def error(self, message: str) -> RecipeError:
        """Return an error whose message begins with this place's file, line and keys."""
        written = [key for key in self.keys if isinstance(key, Text) and key.file]
        parts = [f"{key.file}, line {key.line}" for key in written[-1:]]
        return RecipeError(": ".join(filter(None, [*parts, ".".join(self.keys), message])))

    @contextmanager
    def marked(self) -> Iterator[None]:
        """Give this place to the errors raised inside that have none."""
        try:
            yield
        except RecipeError:
            raise
        except PhonekitError as error:
            raise self.error(str(error)) from error
