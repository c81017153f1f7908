"""The files that a user has corrected, for `phonekit align --corrected`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from phonekit import Model, PhonekitError, Problem, Tier, Turn
from phonekit_app.commands.speaker_parts import Part, Spelling, Transcribed
from phonekit_app.corpus.discovery import find_labels, find_recordings
from phonekit_app.corpus.found import Found, Labelled
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.output_folder import Labelling, read_outputs
from phonekit_app.formats.tier_names import holds
from phonekit_segmenters.phonetics import is_pause

_COMPLETE = 0.7
"""A tier with fewer labels than this share of the transcript's was corrected only in part."""


def find_corrections(folder: Path, recordings: Sequence[Found]) -> dict[Path, Labelled]:
    """Return the corrected labels in a folder, by their audio.

    Labels belong to the recording of their name, or else to the audio that the folder remembers
    or has beside them. Outputs that are as phonekit wrote them are no corrections.
    """
    outputs = {output.file.absolute(): output for output in read_outputs(folder)}
    untouched = {
        file for file, output in outputs.items() if not (output.edited or output.corrected)
    }
    by_id = {found.id: found.audio for found in recordings}
    by_name: dict[str, list[Path]] = {}
    for found in recordings:
        by_name.setdefault(found.id.rpartition("/")[2], []).append(found.audio)
    corrections = {}
    for each in find_labels(folder)[0]:
        files = tuple(file for file in each.labels if file not in untouched)
        alike = by_name.get(each.id.rpartition("/")[2], [])
        known = [outputs[file].audio for file in files if file in outputs]
        owners = [by_id.get(each.id), *known, each.audio, *(alike if len(alike) == 1 else [])]
        if files and (audio := next((path for path in owners if path and path.exists()), None)):
            corrections[audio.resolve()] = replace(each, labels=files, listings=())
    return corrections


def other_recordings(corrections: dict[Path, Labelled], recordings: Sequence[Found]) -> list[Found]:
    """Return the corrected recordings that are not among those to align."""
    others = sorted(corrections.keys() - {found.audio.resolve() for found in recordings})
    return [replace(found, id=f"corrected/{found.id}") for found in find_recordings(others)]


def with_references(
    recordings: Sequence[Transcribed], corrections: dict[Path, Labelled], failed: list[Problem]
) -> list[Transcribed]:
    """Return the recordings with each corrected part's reference. Bad files join `failed`."""
    done, before = [], len(failed)
    for found in recordings:
        tiers = []
        if labels := corrections.get(found.audio.resolve()):
            try:
                tiers = read_tiers(labels, found.parts[0].audio)
            except PhonekitError as error:
                failed.append(Problem(labels.label_file, str(error)))
        parts = (replace(part, reference=_reference(tiers, part.speaker)) for part in found.parts)
        done.append(replace(found, parts=tuple(parts)))
    if not any(part.reference for found in done for part in found.parts):
        cure = "Correct the tiers of words or phones in an earlier output, and give its folder."
        reasons = [f"--corrected holds no corrected labels of these recordings. {cure}"]
        raise PhonekitError("\n".join([*reasons, *map(str, failed[before:][:3])]))
    return done


def realigned(part: Part, model: Model, spelling: Spelling) -> Labelling:
    """Return a corrected part's tiers, in which the user's work stays.

    Complete tiers are kept. Under corrected words whose phones were left behind, the phones are
    aligned anew. A part that was corrected only in places is aligned anew as a whole.
    """
    assert part.reference is not None
    words, phones = (part.reference.related.get(unit) for unit in ("words", "phones"))
    transcript, kept = part.transcript, Labelling(part.reference, part.speaker, part.audio.channel)
    has_words = transcript.words and not part.phones_only
    if phones is not None and len(_spoken(phones)) >= _COMPLETE * len(transcript.labels):
        edges = (phones if words is None else words).boundaries
        if np.isin(edges.round(3), phones.boundaries.round(3)).all():
            tier = phones if has_words else replace(phones, parent=None)
            return kept._replace(tier=tier, corrected=True)
    if words is None or len(turns := _spoken(words)) < _COMPLETE * len(transcript.words):
        return part.aligned(model)
    said = spelling.pronounce([turn.text for turn in turns]).transcripts
    phones = part.in_words(turns, said).aligned(model).tier
    tier = replace(phones, parent=words if has_words else None)
    return kept._replace(tier=tier, corrected=True)


def _reference(tiers: Sequence[Tier], speaker: str | None) -> Tier | None:
    words, phones = (_newest(tiers, unit, speaker) for unit in ("words", "phones"))
    return words if phones is None else replace(phones, parent=words)


def _newest(tiers: Sequence[Tier], unit: str, speaker: str | None) -> Tier | None:
    """Return a speaker's last tier of words or phones that has labels, under that plain name."""
    for tier in reversed(tiers):
        theirs = speaker is None or tier.name.startswith(f"{speaker} - ")
        unnumbered = replace(tier, name=re.sub(r"-\d+$", "", tier.name))
        if theirs and holds(unnumbered, unit) and _spoken(tier):
            return replace(tier, name=unit)
    return None


def _spoken(tier: Tier) -> list[Turn]:
    return [Turn(label, start, end) for start, end, label in tier if not is_pause(label)]
