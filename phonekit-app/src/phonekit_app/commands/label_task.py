"""Tasks whose output is a copy of a recording's tiers with a new one."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from phonekit import PhonekitError, Recording, Tier
from phonekit_app.commands.batch import Product, Task
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.labels import select_tier
from phonekit_app.formats.registered import writer_of

Labeller = Callable[[Found, Recording, list[Tier]], Tier]
"""Returns the new tier, given a recording's files, audio and tiers. It must pickle."""


def label_task(labeller: Labeller, signature: str) -> Task:
    """Return the task that adds the labeller's tier to each recording's, in a TextGrid."""
    return Task(partial(_make, labeller), ".TextGrid", signature)


def existing_tier(found: Found, tiers: list[Tier], wanted: str | None) -> Tier:
    """Return a recording's tier of intervals, by name or number. By default its phones."""
    if not tiers:
        raise PhonekitError("It has no timed labels. Put a TextGrid of the same name beside it.")
    tier = select_tier(tiers, wanted, file=found.label_file)
    if tier.points:
        raise PhonekitError(
            f"{found.label_file}: tier {tier.name!r} holds points. Name a tier of intervals."
        )
    return tier


def added(tiers: list[Tier], new: Tier) -> tuple[list[Tier], list[str]]:
    """Return the tiers with a new one, and a notice if it had to take another name.

    It fills a blank tier of its name, as a template has. Otherwise it goes last.
    """
    taken = [tier.name.strip().casefold() for tier in tiers]
    for index, tier in enumerate(tiers):
        blank = not tier.points and len(tier) < 2 and not "".join(tier.labels).strip()
        if blank and taken[index] == new.name.casefold():
            return [*tiers[:index], replace(new, name=tier.name), *tiers[index + 1 :]], []
    names = itertools.chain([new.name], (f"{new.name}-{n}" for n in itertools.count(2)))
    name = next(name for name in names if all(tier.name != name for tier in tiers))
    notice = f"The new tier is {name!r}, since {new.name!r} is in use."
    return [*tiers, replace(new, name=name)], [] if name == new.name else [notice]


def _make(labeller: Labeller, found: Found, audio: AudioFile) -> Product:
    tiers = read_tiers(found, audio)
    new = labeller(found, audio, tiers)
    tiers, notices = added(tiers, new)
    facts = {}
    if new.confidences is not None:
        rated = np.column_stack([new.boundaries.round(6), new.confidences.round(4)])
        facts["boundaries"] = rated.tolist()
    content = writer_of(Path("new.TextGrid")).write(tiers, None).encode()
    return Product(content, new.notes, facts, notices)
