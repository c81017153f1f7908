"""Tasks whose output is a copy of a recording's label tiers with one new tier, last."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from phonekit import Recording, Tier
from phonekit_app.commands.batch.engine import Product, Task
from phonekit_app.corpus.discovery import Found
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.registered import writer_of

Labeller = Callable[[Found, Recording, list[Tier]], Tier]
"""A recording's files, its audio and the tiers that it has, to the new tier. It must pickle."""


def textgrid_task(labeller: Labeller, signature: str, channel: int | None) -> Task:
    return Task(partial(_make, labeller), ".TextGrid", signature, channel)


def _make(labeller: Labeller, found: Found, audio: AudioFile) -> Product:
    tiers = read_tiers(found, audio)
    new = labeller(found, audio, tiers)
    names = itertools.chain([new.name], (f"{new.name}-{n}" for n in itertools.count(2)))
    new = replace(new, name=next(name for name in names if all(t.name != name for t in tiers)))
    facts = {}
    if new.confidences is not None:
        rated = np.column_stack([new.boundaries.round(6), new.confidences.round(4)])
        facts["boundaries"] = rated.tolist()
    content = writer_of(Path("new.TextGrid")).write([*tiers, new], None).encode()
    return Product(content, new.notes, facts)
