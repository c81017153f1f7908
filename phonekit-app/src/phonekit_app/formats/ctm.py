"""NIST's CTM: `recording channel start duration label [confidence]` on each line."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote

import numpy as np

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.repairs import without_blanks
from phonekit_app.formats.scored import Scored, scored_tier
from phonekit_app.formats.ticks import in_ticks, unwritable

_DECIMALS = 7
_TICKS = 10**_DECIMALS
_POSITION = re.compile(r"(.+)_([BIES])")
_WHOLE_WORDS = re.compile(r"(?:I*E)?(?:BI*E|S| )*+(?:BI*)?")  # an excerpt may cut one


class Ctm(LabelFormat):
    """Time-marked conversations, as Kaldi and sclite have them. Each channel is a tier."""

    suffixes = written = (".ctm",)
    many_recordings = True
    many_speakers = True

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        tokens: dict[str, dict[str, list[Scored]]] = defaultdict(lambda: defaultdict(list))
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
        return {unquote(name): _tiers(channels) for name, channels in tokens.items()}

    def write_many(self, recordings: Mapping[str, Sequence[Tier]], rate: int | None) -> str:
        return "".join(
            line
            for name, tiers in recordings.items()
            for channel, tier in enumerate(tiers, 1)
            for line in _lines(name, channel, tier)
        )

    def chosen(self, tiers: Sequence[Tier], made: Sequence[Tier]) -> Sequence[Tier]:
        return [tier if tier.parent is None else tier.parent for tier in made]


def _tiers(channels: dict[str, list[Scored]]) -> list[Tier]:
    tiers = []
    for channel, tokens in channels.items():
        owner = f"channel {channel}" if len(channels) > 1 else ""
        phones, words = _without_positions(tokens)
        if words:
            prefix = f"{owner} - " if owner else ""
            tiers += [scored_tier(f"{prefix}words", words), scored_tier(f"{prefix}phones", phones)]
        else:
            tiers.append(scored_tier(owner or UNNAMED, tokens))
    return tiers


def _without_positions(tokens: list[Scored]) -> tuple[list[Scored], list[Scored]]:
    """Return the phones and words that Kaldi's suffixes mark, or no words if these are not they.

    A phone begins a word (`_B`), is inside (`_I`), ends it (`_E`) or is all of it (`_S`).
    The file has no spelling, so a word is labelled with its phones.
    """
    tokens = sorted(tokens)
    parts = [_POSITION.fullmatch(token[2]) for token in tokens]
    positions = "".join(part[2] if part else " " for part in parts)
    if not _WHOLE_WORDS.fullmatch(positions):
        return tokens, []
    phones = [
        (start, end, part[1] if part else label, score)
        for (start, end, label, score), part in zip(tokens, parts, strict=True)
    ]
    words = (phones[slice(*word.span())] for word in re.finditer("BI*E|S", positions))
    return phones, [
        (word[0][0], word[-1][1], " ".join(phone[2] for phone in word), math.nan) for word in words
    ]


def _lines(name: str, channel: int, tier: Tier) -> Iterator[str]:
    name = re.sub(r"[ \t%]", lambda found: f"%{ord(found[0]):02X}", name)
    tier = without_blanks(tier) if len(tier) > 1 else tier
    for index, start, end, label in in_ticks(tier, _TICKS):
        if len(label.split()) > 1:
            raise unwritable(label, start / _TICKS, "a space")
        score = math.nan if tier.scores is None else float(tier.scores[index])
        ending = "" if math.isnan(score) else f" {score}"
        yield f"{name} {channel} {_seconds(start)} {_seconds(end - start)} {label}{ending}\n"


def _seconds(ticks: int) -> str:
    return np.format_float_positional(ticks / _TICKS, min_digits=2)
