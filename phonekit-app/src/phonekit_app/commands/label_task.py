"""Tasks whose output is a copy of a recording's tiers with new ones."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from phonekit import Flag, Model, PhonekitError, Recording, Tier
from phonekit_app.commands.batch import Batch, F, Product, Task, mixed_notices
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.labels import label_bytes, select_tier
from phonekit_app.formats.output_folder import Labelling, remembered
from phonekit_app.formats.registered import writer_of
from phonekit_segmenters.alignment import FLAGS

Labeller = Callable[[F, AudioFile, list[Tier]], Sequence[Labelling]]
"""Returns the new tiers, given a recording's files, audio and tiers. It must pickle."""


def label_task(labeller: Labeller[F], signature: str, batch: Batch) -> Task[F]:
    """Return the task that adds the labeller's tiers to each recording's."""
    return Task(partial(_make, labeller, batch.out.absolute(), batch.suffix), f"2 {signature}")


def suffix_of(to: str) -> str:
    """Return the suffix of the format that `--to` names, having checked that it can be written."""
    suffix = f".{to.lstrip('.').lower()}"
    writer_of(Path(f"--to {suffix}"))
    return ".TextGrid" if suffix == ".textgrid" else suffix


def check_trained(model: Model) -> None:
    """Raise `PhonekitError` if what was given as a model is a recipe that has yet to learn."""
    if model.training is None and model.system.learns:
        raise PhonekitError(
            "This recipe has to learn first. Make a model of it with "
            "'phonekit train RECIPE --corpus DIR --out MODEL', and give that."
        )


def opened(audio: str | Path | Recording, channel: int | None) -> Recording:
    """Return the recording that a caller in Python gave as itself or by its path."""
    if not isinstance(audio, str | PathLike | Recording):
        raise PhonekitError("Give the audio as a path, or as phonekit.Audio(samples, rate).")
    return audio if isinstance(audio, Recording) else AudioFile(audio, channel)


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


def _make(labeller: Labeller[F], out: Path, suffix: str, found: F, audio: AudioFile) -> Product:
    tiers = read_tiers(found, audio)
    labellings, notices = [], list(dict.fromkeys(note for tier in tiers for note in tier.notes))
    for labelling in labeller(found, audio, list(tiers)):
        tier = _added(labelling.tier, labelling.speaker, tiers, notices)
        labellings.append(labelling._replace(tier=tier))
    if not all(labelling.channel for labelling in labellings):
        notices += mixed_notices(audio)
    path = out / (found.id + suffix)
    written = writer_of(path).chosen(tiers, [labelling.tier for labelling in labellings])
    source = next((file for file in found.labels if file.suffix.lower() == ".eaf"), None)
    content = label_bytes(
        {found.id: written}, path, rate=audio.rate, audio=audio.path, source=source
    )
    facts, details = remembered(
        labellings,
        audio.path,
        out,
        duration=audio.duration,
        channel=audio.channel,
        speaker=found.speaker,
        notes=[note for labelling in labellings for note in _notes(labelling)],
    )
    return Product(content, notices, facts, details)


def _added(new: Tier, speaker: str | None, tiers: list[Tier], notices: list[str]) -> Tier:
    """Put a tier and its parent among `tiers`, and return it under the name that it got.

    It fills a blank tier of its name, as a template has. Otherwise it goes last.
    """
    parent = None if new.parent is None else _added(new.parent, speaker, tiers, notices)
    wanted = f"{speaker} - {new.name}" if speaker else new.name
    for index, tier in enumerate(tiers):
        blank = not tier.points and len(tier) < 2 and not "".join(tier.labels).strip()
        if blank and tier.name.strip().casefold() == wanted.casefold():
            tiers[index] = replace(new, name=tier.name, parent=parent)
            return tiers[index]
    names = itertools.chain([wanted], (f"{wanted}-{n}" for n in itertools.count(2)))
    name = next(name for name in names if all(tier.name != name for tier in tiers))
    if name != wanted:
        notices.append(f"The new tier is {name!r}, since {wanted!r} is in use.")
    tiers.append(replace(new, name=name, parent=parent))
    return tiers[-1]


def _notes(labelling: Labelling) -> list[str]:
    """Return a sentence for each flag and note of a tier."""

    def sentence(flag: Flag) -> str:
        words = f" ({flag.text!r})" if flag.text else ""
        what = FLAGS.get(flag.kind, flag.kind)
        start, end = f"{flag.start:.2f}", f"{flag.end:.2f}"
        where = f"at {start}" if start == end else f"from {start} to {end}"
        return f"The transcript may not fit {where} s: {what}{words}."

    notes = [*map(sentence, labelling.tier.flags), *labelling.tier.notes]
    return [f"{labelling.speaker}: {note}" if labelling.speaker else note for note in notes]
