"""NIST's CTM: `recording channel start duration label [confidence]` on each line."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.lines import in_ticks, unwritable

_DECIMALS = 7
_TICKS = 10**_DECIMALS

Token = tuple[float, float, str, float]


class Ctm(LabelFormat):
    """Time-marked conversations, as Kaldi and sclite have them. Each channel is a tier."""

    suffixes = written = (".ctm",)
    many_recordings = True

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        tokens: dict[str, dict[str, list[Token]]] = defaultdict(lambda: defaultdict(list))
        for number, line in file.lines():
            if line.startswith(";;"):
                continue
            if len(fields := line.split()) < 5:
                raise file.error("Expected: recording, channel, start, duration, label.", number)
            name, channel, first, length, label, *rest = fields
            start = file.time(first, number)
            end = round(start + file.time(length, number), _DECIMALS + 2)  # 0.1 + 0.08 is 0.18
            score = to_number(rest[0]) if rest else None
            tokens[name][channel].append((start, end, label, math.nan if score is None else score))
        if not tokens:
            raise file.untimed("it is empty.")
        return {
            unquote(name): [
                _tier(UNNAMED if len(channels) == 1 else f"channel {channel}", each)
                for channel, each in channels.items()
            ]
            for name, channels in tokens.items()
        }

    def write_many(self, recordings: Mapping[str, Sequence[Tier]], rate: int | None) -> str:
        return "".join(line for name, (tier,) in recordings.items() for line in _lines(name, tier))


def _tier(name: str, tokens: list[Token]) -> Tier:
    scores = np.array([token[3] for token in tokens])
    tier = Tier.from_intervals(name, (token[:3] for token in tokens))
    return tier if np.isnan(scores).all() else replace(tier, scores=scores)


def _lines(name: str, tier: Tier) -> Iterator[str]:
    name = re.sub(r"[ \t%]", lambda found: f"%{ord(found[0]):02X}", name)
    labelled = any(map(str.strip, tier.labels))
    for index, start, end, label in in_ticks(tier, _TICKS):
        if len(label.split()) > 1:
            raise unwritable(label, start / _TICKS, "a space")
        if labelled and not tier.labels[index].strip():
            continue  # a pause is a gap here, unless boundaries are all that the tier has
        score = math.nan if tier.scores is None else float(tier.scores[index])
        ending = "" if math.isnan(score) else f" {score}"
        yield f"{name} 1 {_seconds(start)} {_seconds(end - start)} {label}{ending}\n"


def _seconds(ticks: int) -> str:
    return np.format_float_positional(ticks / _TICKS, min_digits=2)
