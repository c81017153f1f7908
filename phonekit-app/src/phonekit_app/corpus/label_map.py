"""Label maps, which merge, rename or drop labels."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from phonekit import PhonekitError, Tier, normalised
from phonekit.host import registry
from phonekit_app.formats.labels import open_text
from phonekit_app.formats.repairs import subset

_MOST_FOREIGN = 0.05
"""The share of tokens outside a map's label set that passes for slips and private marks."""
_EVENT_MARKS = tuple("<[{(+")


@dataclass(frozen=True)
class LabelMap:
    """New names for some labels. A label that maps to None is dropped, and others stay.

    `made_for` is the label set that the map's file names under `for`, if it does.
    """

    changes: Mapping[str, str | None] = field(default_factory=dict)
    made_for: frozenset[str] = frozenset()
    name: str = ""

    def __call__(self, tier: Tier) -> Tier:
        """Return a tier with new labels. Neighbours stay apart; a dropped label leaves a gap."""
        if not self.changes:
            return tier
        labels = [self.changes.get(label, label) for label in tier.labels]
        return replace(
            subset(tier, np.flatnonzero([label is not None for label in labels])),
            labels=tuple(label for label in labels if label is not None),
            silence=tier.silence | {self.changes.get(label) or "" for label in tier.silence},
        )

    def suited_to(self, tiers: Iterable[Tier]) -> tuple["LabelMap", list[str]]:
        """Return this map or, if a corpus's tiers are of another label set, none and a note."""
        if not self.made_for:
            return self, []
        tokens = Counter(x for tier in tiers for x in tier.labels if x not in tier.silence)
        known = {*self.made_for, *self.changes, *self.changes.values(), "", "spn"}
        foreign = [
            x for x, _ in tokens.most_common() if x not in known and x[0] not in _EVENT_MARKS
        ]
        if sum(tokens[label] for label in foreign) <= _MOST_FOREIGN * tokens.total():
            return self, []
        why = f"{self.name} is not applied: it is for another label set, with no {foreign[0]!r}."
        return LabelMap(), [why] if tokens.keys() & self.changes.keys() else []


def label_map(fold: str | Path | Mapping[str, str | None] | None) -> LabelMap:
    """Return the map of a registered name, of a YAML file or of a mapping."""
    if isinstance(fold, str) and not Path(fold).suffix:
        fold = Path(registry().entry("label-map", fold).target)
    if isinstance(fold, str | Path):
        return _parsed(open_text(Path(fold)).text, Path(fold))
    return LabelMap({normalised(old): new and normalised(new) for old, new in (fold or {}).items()})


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
    changes: dict[str, str | None] = {}
    made_for: frozenset[str] = frozenset()
    for old, new in root.value:
        place = f"{path}, line {old.start_mark.line + 1}"
        if old.value == "for" and isinstance(new, yaml.SequenceNode):
            made_for = frozenset(normalised(str(node.value)) for node in new.value)
        elif not all(isinstance(n, yaml.ScalarNode) and (n.value or n.style) for n in (old, new)):
            raise PhonekitError(f"{place}: expected `old: new`. Put odd labels in quotes.")
        elif old.value in changes:
            raise PhonekitError(f"{place}: {old.value!r} is mapped twice. Remove one.")
        else:
            changes[old.value] = None if new.value == "null" and not new.style else new.value
    return replace(label_map(changes), made_for=made_for, name=path.stem)
