"""YAML as plain data in which labels stay text and every string knows its line.

PyYAML's own loaders read `no` as false, `~` as null and `010` as 8, and keep the last of two
equal keys. Here only what JSON would write the same way is a number, a truth value or null.
Any other word is text, which a typed parameter may still take as a number.
"""

import json
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml

from phonekit.data import decode
from phonekit.errors import PhonekitError
from phonekit.plugins import Text

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 40

_JSON_WORD = re.compile(r"null|true|false|0|-?[1-9]\d{0,17}|-?(0|[1-9]\d*)\.(0|\d*[1-9])")
_NO_BREAK_SPACE = re.compile(r"^ *\xa0|^ *(-|(- )?[\w.-]+:)\xa0", re.MULTILINE)  # as syntax


def read_yaml(path: Path) -> Any:
    """Return the data in a YAML file."""
    if path.stat().st_size > MAX_BYTES:
        raise PhonekitError(f"{path} is larger than a recipe can be ({MAX_BYTES:,} bytes).")
    return parse_yaml(decode(path.read_bytes(), path), path.absolute())


def parse_yaml(text: str, file: Path | None = None) -> Any:
    """Return the data in YAML text. `file` is where it came from, for messages and paths.

    >>> parse_yaml("[no, 010, 2]")
    ['no', '010', 2]
    """
    reader = _Reader(file, text)
    if pasted := _NO_BREAK_SPACE.search(text):
        mark = SimpleNamespace(line=text.count("\n", 0, pasted.start()))
        raise reader.error(mark, "It has a no-break space, as from a web page. Type a plain one.")
    try:
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        problem = " ".join(filter(None, [error.context, error.problem]))
        cure = "Indent with spaces, and put quotes around text with symbols such as @, * or :."
        raise reader.error(error.problem_mark, f"Not valid YAML: {problem}. {cure}") from None
    except yaml.YAMLError:
        raise reader.error(None, "Not valid YAML: it holds control characters.") from None
    except RecursionError:
        raise reader.error(None, f"It nests deeper than {MAX_DEPTH} levels.") from None
    return None if node is None else reader.value(node, 0)


def dump_yaml(data: Any) -> str:
    """Return plain data as YAML, with its keys in their order."""
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None)


class _Reader:
    def __init__(self, file: Path | None, text: str) -> None:
        self.file, self.text, self.count = file, text, 0

    def error(self, mark: Any, message: str) -> PhonekitError:
        line = f", line {mark.line + 1}" if mark and self.file else ""
        return PhonekitError(f"{self.file or repr(self.text)}{line}: {message}")

    def value(self, node: yaml.Node, depth: int) -> Any:
        self.count += 1
        if depth > MAX_DEPTH or self.count > MAX_VALUES:
            limit = f"{MAX_DEPTH} levels or {MAX_VALUES:,} values"
            raise self.error(node.start_mark, f"With its aliases written out, it exceeds {limit}.")
        if node.tag.rpartition(":")[2] not in ("str", "seq", "map"):
            raise self.error(node.start_mark, "A recipe is plain data, and takes no !tags.")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        if isinstance(node, yaml.ScalarNode) and not node.style:
            word = node.value or "null"
            if _JSON_WORD.fullmatch(word):
                return json.loads(word)
        return self._text(node)

    def _text(self, node: yaml.Node) -> Text:
        return Text(node.value).at(self.file, node.start_mark.line + 1)

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.error(key.start_mark, "A key must be a word, not a list or a mapping.")
            if key.value in own:
                raise self.error(key.start_mark, f"'{key.value}' is given twice. Keep one.")
            value = self.value(item, depth)
            if key.value == "<<" and isinstance(value, dict):
                inherited |= value
            else:
                own[self._text(key)] = value
        return inherited | own
