"""Output folders with known fits and flags, for the tests of `review`."""

from dataclasses import replace

import numpy as np
import soundfile

import phonekit
from phonekit import Flag, Tier
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.output_folder import Labelling, remembered


def write_tone(path, seconds, rate=8000, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    tone = 0.1 * np.sin(2 * np.pi * 1000 * np.arange(round(seconds * rate)) / rate)
    soundfile.write(path, tone, rate, **options)
    return path


def aligned(seconds, fit, flags=(), *, words=None, weak=0, speaker=None, channel=None):
    """Words of half a second with two phones each, of which number `weak` is the least sure."""
    count, prefix = round(seconds * 2), f"{speaker} - " if speaker else ""
    words = words or [f"w{index}" for index in range(count)]
    scores = np.where(np.arange(count) == weak, 0.3, 0.9)
    over = Tier.from_boundaries(np.arange(1, count) / 2, seconds, labels=words)
    phones = Tier.from_boundaries(np.arange(1, 2 * count) / 4, seconds, labels="pa" * count)
    tier = replace(
        phones,
        name=f"{prefix}phones",
        parent=replace(over, name=f"{prefix}words", scores=scores),
        confidences=np.full(2 * count - 1, 0.75),
        fit=fit,
        flags=tuple(Flag(*flag) for flag in flags),
    )
    return Labelling(tier, speaker, channel)


def write_outputs(folder, outputs):
    """Write {name: (audio, labellings)} as `align` would."""
    folder.mkdir(parents=True, exist_ok=True)
    journal, made = Journal(folder), {}
    for name, (audio, *labellings) in outputs.items():
        if (key := (audio, *map(id, labellings))) not in made:
            draft = folder / ".draft" / f"draft{(folder / name).suffix}"
            phonekit.write_labels(draft, [t for x in labellings for t in x.tier.related.values()])
            facts = {"duration": labellings[0].tier.end, "channel": None, "speaker": None}
            facts |= {"notes": [], "corrected": False}
            made[key] = draft.read_bytes(), *remembered(labellings, audio, folder, **facts)
            draft.unlink()
        content, facts, details = made[key]
        journal.write(name, "key", content, details, **facts)
    return folder
