"""What a folder of outputs remembers: each recording's audio, confidences, fit and flags."""

import os
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phonekit import FloatArray, Tier
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.labels import read_labels

_ARRAYS = ("starts", "ends", "confidences", "scores")


class Suspect(NamedTuple):
    """A place to check: a tier's `Flag`, with its speaker if the recording has several."""

    start: float
    end: float
    kind: str
    text: str
    speaker: str | None


class Labelling(NamedTuple):
    """A new tier, with its words as its `parent` if it has any.

    `speaker` is set if the recording has several, and `channel` if each has their own. It is
    `corrected` if it was taken over from the user's corrections.
    """

    tier: Tier
    speaker: str | None = None
    channel: int | None = None
    corrected: bool = False


@dataclass(frozen=True)
class Output:
    """One label file that `align`, `transcribe`, `segment` or `classify` wrote.

    Args:
        name: Its path below the folder.
        audio: Its recording, which may not exist any more.
        duration: Of the recording, in seconds.
        channel: The one that the user chose, counted from 1.
        channels: Each speaker's, if they have their own.
        speaker: The recording's, if the corpus names one.
        made: The names of the tiers that phonekit added.
        fit: From 0 to 1, how well audio and transcript agree. None unless it was aligned.
        confidence: The mean over its boundaries or, failing that, over its labels' scores.
        flags: The places to check, the worst first.
        weakest: The word or phone that is least sure to have been said. Its `kind` is empty.
        notes: Anything else to check.
        corrected: Whether it was taken over from the user's corrections.
        journal: The folder's.
    """

    name: str
    audio: Path
    duration: float
    channel: int | None
    channels: Mapping[str, int | None]
    speaker: str | None
    made: tuple[str, ...]
    fit: float | None
    confidence: float | None
    flags: tuple[Suspect, ...]
    weakest: Suspect | None
    notes: tuple[str, ...]
    corrected: bool
    journal: Journal = field(repr=False, compare=False)

    @property
    def file(self) -> Path:
        """Its path."""
        return self.journal.folder / self.name

    @cached_property
    def edited(self) -> bool:
        """Whether the user has changed the file, so that its fit and flags are out of date."""
        return self.journal.key_of(self.name) is None

    def channel_of(self, speaker: str | None) -> int | None:
        """Return the channel in which a speaker was labelled, or None for the mix."""
        return self.channel or self.channels.get(speaker or "")

    def tiers(self, *, original: bool = False) -> list[Tier]:
        """Return the tiers that phonekit added, each tier of phones with its words as `parent`.

        They have confidences and scores, unless the file is edited: then they are the file's, or
        with `original` still those that phonekit wrote.
        """
        changed = not original and self.edited
        now = {tier.name: tier for tier in read_labels(self.file)} if changed else None
        tiers: list[Tier] = []
        for related in self.journal.details(self.name):
            parent = None
            for saved in related:
                if (tier := _tier(saved) if now is None else now.get(saved["name"])) is not None:
                    tiers.append(parent := replace(tier, parent=parent))
        return tiers


def read_outputs(folder: Path) -> list[Output]:
    """Return the label files that phonekit wrote to a folder and that are still there, by name.

    >>> done = phonekit_app.segment("a.wav", out="remembered")
    >>> [(each.name, each.audio.name) for each in read_outputs(Path("remembered"))]
    [('a.TextGrid', 'a.wav')]
    """
    return outputs_in(Journal(folder))


def outputs_in(journal: Journal) -> list[Output]:
    """Return what `read_outputs` does, from a journal that is open."""
    return [
        _output(journal, name, entry["labelled"])
        for name, entry in sorted(journal.entries.items())
        if "labelled" in entry and (journal.folder / name).is_file()
    ]


def remembered(
    labellings: Sequence[Labelling], audio: Path, folder: Path, **facts: Any
) -> tuple[dict[str, Any], list[Any]]:
    """Return the journal's facts and details for some new tiers. `facts` are `Output`'s others."""
    tiers = [each.tier for each in labellings]
    paths = [str(audio.absolute())]
    with suppress(ValueError):  # on another drive
        paths.insert(
            0,
            Path(os.path.relpath(audio.parent.resolve(), folder.resolve()), audio.name).as_posix(),
        )
    rated = np.concatenate([_ratings(tier) for tier in tiers])
    by_fit = sorted(labellings, key=lambda each: 1 if each.tier.fit is None else each.tier.fit)
    facts |= {
        "audio": paths,
        "channels": {each.speaker: each.channel for each in labellings if each.speaker},
        "made": [name for tier in tiers for name in tier.related],
        "fit": min((round(float(t.fit), 4) for t in tiers if t.fit is not None), default=None),
        "confidence": float(rated.mean()) if len(rated) else None,
        "flags": [
            (round(float(start), 3), round(float(end), 3), kind, text, each.speaker)
            for each in by_fit
            for start, end, kind, text in each.tier.flags
        ],
        "corrected": any(each.corrected for each in labellings),
        "weakest": _weakest(by_fit[0]),
    }
    return {"labelled": facts}, [[_saved(each) for each in tier.related.values()] for tier in tiers]


def _output(journal: Journal, name: str, facts: dict[str, Any]) -> Output:
    # The first path follows a folder that moved with its audio, and the last one that moved alone.
    paths = [journal.folder / path for path in facts["audio"]]
    read = {
        "audio": next((p.parent.resolve() / p.name for p in paths if p.exists()), paths[-1]),
        "made": tuple(facts["made"]),
        "notes": tuple(facts["notes"]),
        "flags": tuple(Suspect(*flag) for flag in facts["flags"]),
        "weakest": facts["weakest"] and Suspect(*facts["weakest"]),
    }
    return Output(name, journal=journal, **(facts | read))


def _ratings(tier: Tier) -> FloatArray:
    if tier.confidences is not None:
        return tier.confidences
    return np.zeros(0) if tier.scores is None else tier.scores[~tier.silent]


def _weakest(labelling: Labelling) -> Suspect | None:
    tier = next(iter(labelling.tier.related.values()))
    if tier.scores is None or tier.silent.all():
        return None
    index = int(np.where(tier.silent, np.inf, tier.scores).argmin())
    start, end = round(tier.starts.item(index), 3), round(tier.ends.item(index), 3)
    return Suspect(start, end, "", tier.labels[index], labelling.speaker)


def _saved(tier: Tier) -> dict[str, Any]:
    """Return a tier as JSON. Arrays are packed, which keeps times exact and long tiers small."""
    arrays = {name: values for name in _ARRAYS if (values := getattr(tier, name)) is not None}
    packed = {name: b64encode(x.astype("<f8").tobytes()).decode() for name, x in arrays.items()}
    span = {"start": float(tier.start), "end": float(tier.end)}
    return {"name": tier.name, "labels": tier.labels, **span, **packed}


def _tier(saved: dict[str, Any]) -> Tier:
    arrays = {name: np.frombuffer(b64decode(saved[name]), "<f8") for name in saved.keys() & _ARRAYS}
    fields: dict[str, Any] = saved | arrays | {"labels": tuple(saved["labels"])}
    return Tier(**fields)
