"""What corpora share that list the utterances within long recordings, as Kaldi and lhotse do."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from phonekit import LabelFormat, Tier, Turn
from phonekit_app.corpus.found import Found
from phonekit_app.formats.labels import Listing


@dataclass(frozen=True)
class Segment:
    """One utterance of a recording.

    Args:
        id: Unique in the corpus.
        turn: Its times, speaker and text. The text may be empty.
        tiers: Its labels in the recording's seconds, each with the file that they are from.
    """

    id: str
    turn: Turn
    tiers: list[tuple[Path, Tier]] = field(default_factory=list)


class _Listed(LabelFormat):
    """Labels that a layout has read itself. They may cover little of their recording."""

    sparse = True


def segmented(name: str, audio: Path, segments: Sequence[Segment], labels: Sequence[Path]) -> Found:
    """Return a recording with a turn for each segment, and each speaker's labels joined.

    `labels` are the label files beside its audio, which count if the segments have none.
    """
    segments = sorted(segments, key=lambda each: each.turn.start)
    speakers = {each.turn.speaker for each in segments}
    joined: dict[tuple[Path, str], list[Tier]] = defaultdict(list)
    for each in segments:
        owner = f"{each.turn.speaker or 'unknown'} - " if len(speakers) > 1 else ""
        for path, tier in each.tiers:
            joined[path, owner + tier.name].append(tier)
    listings = []
    for (path, title), parts in joined.items():
        tier = Tier.joined(parts, start=0.0, end=max(part.end for part in parts))
        listings.append(Listing(path, name, _Listed(), [replace(tier, name=title)]))
    own = () if listings else tuple(labels)
    whole = all(each.turn.start == 0 and math.isinf(each.turn.end) for each in segments)
    cut = len(segments) > 1 or not whole or any(each.turn.channel for each in segments)
    return Found(
        name,
        audio,
        own,
        tuple(listings),
        speakers.pop() if len(speakers) == 1 else None,
        _by_channel([each.turn for each in segments if each.turn.text]),
        segments=tuple(_utterance(audio, each) for each in segments) if cut and not own else (),
    )


def _by_channel(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """Return the turns with their channel for a speaker, where that is all that tells who it is."""
    if len({turn.channel for turn in turns if turn.speaker is None}) < 2:
        return tuple(turns)
    return tuple(replace(t, speaker=t.speaker or f"channel {t.channel}") for t in turns)


def _utterance(audio: Path, segment: Segment) -> Found:
    turn, listings = segment.turn, []
    for path, tier in segment.tiers:
        starts, ends = (tier.starts - turn.start).clip(min=0), tier.ends - turn.start
        moved = replace(tier, starts=starts, ends=ends, start=0.0, end=float(ends.max()))
        listings.append(Listing(path, segment.id, _Listed(), [moved]))
    turns = (Turn(turn.text, speaker=turn.speaker),) if turn.text else ()
    return Found(segment.id, audio, (), tuple(listings), turn.speaker, turns, within=turn)
