"""Label maps, which merge, rename or drop labels."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from phonekit import PhonekitError, normalised
from phonekit.host import registry
from phonekit_app.formats.labels import open_text

LabelMap = Mapping[str, str | None]
"""A label that is not a key stays as it is. One that maps to None is dropped."""


def label_map(fold: str | Path | LabelMap | None) -> LabelMap:
    """From a registered name, the path of a YAML file, or a mapping."""
    if isinstance(fold, str) and not Path(fold).suffix:
        fold = Path(registry().entry("label-map", fold).target)
    if isinstance(fold, str | Path):
        file = open_text(Path(fold))
        fold = _parsed(file.text, file.path)
    return {normalised(old): new and normalised(new) for old, new in (fold or {}).items()}


def only_drops(mapping: LabelMap, labels: set[str]) -> list[str]:
    """The labels that a map drops, if it renames none: they are then of another alphabet."""
    met = sorted(label for label in labels & mapping.keys() if label)
    return [] if any(mapping[label] is not None for label in met) else met


@lru_cache(maxsize=16)
def _parsed(text: str, path: Path) -> LabelMap:
    """Read from YAML's nodes, so that `no`, `2` and `~` stay the labels that they are."""
    import yaml

    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise PhonekitError(
            f"{path} is not valid YAML: {reason} Put odd labels in quotes."
        ) from None
    if not isinstance(root, yaml.MappingNode):
        raise PhonekitError(f"{path}: a label map has lines of `old: new`, or `old: null` to drop.")
    mapping: dict[str, str | None] = {}
    for old, new in root.value:
        place = f"{path}, line {old.start_mark.line + 1}"
        if not all(isinstance(n, yaml.ScalarNode) and (n.value or n.style) for n in (old, new)):
            raise PhonekitError(f"{place}: expected `old: new`. Put odd labels in quotes.")
        if old.value in mapping:
            raise PhonekitError(f"{place}: {old.value!r} is mapped twice. Remove one.")
        mapping[old.value] = None if new.value == "null" and not new.style else new.value
    return mapping
