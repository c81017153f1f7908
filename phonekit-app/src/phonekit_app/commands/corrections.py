"""The files that a user has corrected, for `phonekit align --corrected`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from phonekit import Model, PhonekitError, Problem, Tier, Turn, digest_of
from phonekit.host import file_digest
from phonekit_app.commands.speaker_parts import Part, Spelling, Transcribed
from phonekit_app.corpus.discovery import find_labels, find_recordings
from phonekit_app.corpus.found import Found, Labelled
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.output_folder import Labelling, read_outputs
from phonekit_app.formats.tier_names import holds
from phonekit_segmenters.phonetics import is_pause

_COMPLETE = 0.7
"""A tier with fewer labels than this share of the transcript's was corrected only in part."""


@dataclass(frozen=True)
class Corrections:
    """The corrected `labels` in a `folder`, by the resolved path of their audio."""

    folder: Path | None
    labels: Mapping[Path, Labelled]

    @classmethod
    def find(cls, folder: Path | None, recordings: Sequence[Found]) -> Self:
        """Return the label files that the user corrected in a folder, without untouched outputs.

        Labels belong to the audio that the folder remembers, or else to the recording of their
        name or the audio beside them.
        """
        if folder is None:
            return cls(None, {})
        outputs = {output.file.absolute(): output for output in read_outputs(folder)}
        untouched = {file for file, each in outputs.items() if not (each.edited or each.corrected)}
        by_id = {found.id: found.audio for found in recordings}
        by_name: dict[str, list[Path]] = {}
        for found in recordings:
            by_name.setdefault(found.id.rpartition("/")[2], []).append(found.audio)
        labels = {}
        for each in find_labels(folder)[0]:
            files = tuple(file for file in each.labels if file not in untouched)
            alike = by_name.get(each.id.rpartition("/")[2], [])
            known = [outputs[file].audio for file in files if file in outputs]
            owners = [*known, by_id.get(each.id), each.audio, *(alike if len(alike) == 1 else [])]
            if files and (audio := next((path for path in owners if path and path.exists()), None)):
                labels[audio.resolve()] = replace(each, labels=files, listings=())
        return cls(folder, labels)

    @cached_property
    def files(self) -> set[Path]:
        """The corrected files."""
        return {file.resolve() for each in self.labels.values() for file in each.labels}

    @property
    def digest(self) -> str:
        """A hash of their content."""
        return digest_of(sorted(map(file_digest, self.files)))

    def holds(self, file: Path) -> bool:
        """Return whether a file is one of them."""
        return bool(self.files) and file.resolve() in self.files

    def other_recordings(self, recordings: Sequence[Found]) -> list[Found]:
        """Return the corrected recordings that are not among the given ones."""
        given = {found.audio.resolve() for found in recordings if self.labels}
        others = find_recordings(sorted(self.labels.keys() - given))
        return [replace(found, id=f"/{found.id}") for found in others]  # an id of no other

    def applied(self, recordings: list[Transcribed], failed: list[Problem]) -> list[Transcribed]:
        """Return the recordings with each corrected part's reference. Bad files join `failed`."""
        if self.folder is None:
            return recordings
        done = []
        for found in recordings:
            tiers = []
            if labels := self.labels.get(found.audio.resolve()):
                try:
                    tiers = read_tiers(labels, found.parts[0].audio)
                except PhonekitError as error:
                    failed.append(Problem(labels.label_file, str(error)))
            parts = (replace(p, reference=_reference(tiers, p.speaker)) for p in found.parts)
            done.append(replace(found, parts=tuple(parts)))
        if not any(part.reference for found in done for part in found.parts):
            reason = (
                f"{self.folder} holds no corrected labels of these recordings. Correct the words "
                "or phones of an earlier output, and give its folder."
            )
            raise PhonekitError("\n".join([reason, *map(str, failed[:3])]))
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
