"""Tiers as JSON, in the layout of Montreal Forced Aligner and praatio."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from phonekit import LabelFile, LabelFormat, Tier
from phonekit_app.formats.json_file import as_number, as_text, json_of
from phonekit_app.formats.repairs import without_blanks
from phonekit_app.formats.scored import scored_tier
from phonekit_app.formats.tier_names import distinct_names


class MfaJson(LabelFormat):
    """`{"start", "end", "tiers": {name: {"type", "entries", "confidences"}}}`."""

    suffixes = written = (".json",)
    many_tiers = True
    states_extent = True

    def recognises(self, file: LabelFile) -> bool:
        return bool(re.search(r'"tiers"\s*:\s*\{', file.text)) and '"entries"' in file.text

    def read(self, file: LabelFile) -> list[Tier]:
        with json_of(file, "a file of tiers") as content:
            start, end = as_number(content["start"]), as_number(content["end"])
            tiers = [_tier(as_text(name), each) for name, each in content["tiers"].items()]
        return [replace(t, start=min(start, t.start), end=max(end, t.end)) for t in tiers]

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        content = {
            "start": min(tier.start for tier in tiers),
            "end": max(tier.end for tier in tiers),
            "tiers": dict(zip(distinct_names(tiers), map(_content, tiers), strict=True)),
        }
        return json.dumps(content, ensure_ascii=False) + "\n"


def _tier(name: str, content: Any) -> Tier:
    entries = content["entries"]
    scores = content.get("confidences") or [None] * len(entries)
    intervals = [
        (as_number(e[0]), as_number(e[-2]), as_text(e[-1]), math.nan if s is None else as_number(s))
        for e, s in zip(entries, scores, strict=True)
    ]
    return replace(scored_tier(name, intervals), points=content["type"] in ("point", "TextTier"))


def _content(tier: Tier) -> dict[str, object]:
    tier = without_blanks(tier)
    entries = [each[1:] if tier.points else each for each in tier]
    content: dict[str, object] = {
        "type": "point" if tier.points else "interval",
        "entries": entries,
    }
    if tier.scores is not None:
        content["confidences"] = [None if math.isnan(s) else s for s in tier.scores.tolist()]
    return content
