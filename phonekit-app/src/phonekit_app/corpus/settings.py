"""A recipe's `corpus` section."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

from annotated_types import Ge

from phonekit import Corpus, PhonekitError, Utterance, normalised
from phonekit.host import CorpusSection, matches
from phonekit_app.corpus.contents import Contents, Loader, notes_on_files
from phonekit_app.corpus.discovery import survey
from phonekit_app.corpus.found import L, Labelled, utterances_of
from phonekit_app.corpus.label_map import label_map
from phonekit_app.corpus.names import name_regex
from phonekit_app.corpus.notes import note
from phonekit_app.corpus.provenance import without_our_output
from phonekit_app.corpus.speakers import with_speakers
from phonekit_segmenters.phonetics import PAUSES

_TIMIT_SA = {"sa[12]", "sa[1-2]", "sa*", "sa?", "sa1", "sa2"}
"""Patterns for the sentences that all of TIMIT's speakers read. Other corpora lack them."""

Named = TypeVar("Named", bound=Labelled | Utterance)


class CorpusSettings(CorpusSection):
    """Where a corpus is, and which of its files, tiers and labels are used."""

    demo: Annotated[str, "The demo corpus that stands in: sentences, digits or strings."] = (
        "sentences"
    )
    tier: Annotated[
        str | None, "The reference tier's name or number. By default the phones, or the only tier."
    ] = None
    channel: Annotated[
        Annotated[int, Ge(1)] | None, "The channel to use, from 1. By default they are mixed."
    ] = None
    include: Annotated[
        Sequence[str] | str, "Use only the files, folders or speakers that fit these patterns."
    ] = ()
    exclude: Annotated[
        Sequence[str] | str, "Leave out the files, folders or speakers that fit these patterns."
    ] = ()
    fold: Annotated[
        str | Path | Mapping[str, str | None] | None,
        "A label map: its name, its YAML file, or a mapping. A label mapped to null is dropped.",
    ] = None
    silence: Annotated[Sequence[str], "The labels that are silence, besides the empty one."] = (
        tuple(sorted(PAUSES))
    )
    names: Annotated[
        str | None, 'What file names say, such as "{label}_{speaker}_{take}" or "{speaker}/*/*".'
    ] = None
    speakers: Annotated[
        Path | None, "A table with the columns file and speaker. By default, speakers.csv if any."
    ] = None
    label_rate: Annotated[
        Annotated[int, Ge(1)] | None, "In Hz, for times in samples. By default the audio's rate."
    ] = None

    def __post_init__(self) -> None:
        if self.names is not None:
            name_regex(self.names)
        self.label_map = label_map(self.fold)
        self.pauses = frozenset({"", *map(normalised, self.silence)})

    def read(self, folder: Path) -> Corpus:
        """Return a folder's labelled utterances in order of id or, if none has labels, all."""
        contents = self.contents(folder, for_split=True)
        utterances, problems = (
            [each.utterance for each in contents.loaded],
            contents.survey.problems,
        )
        labelled = [each for each in utterances if each.reference is not None]
        if problems and not labelled:
            reasons = "".join(f"\n  {problem}" for problem in problems[:3])
            raise PhonekitError(
                f"No {'labels' if utterances else 'recording'} in {folder} can be used. "
                f"`phonekit check` lists all problems.{reasons}"
            )
        strays = [each.id for each in contents.survey.strays if each.labels]
        notes = notes_on_files(contents.loaded) + note(
            "Labels left out for having no audio", strays
        )
        return Corpus(labelled or utterances, problems, contents.notes + notes)

    def adopt(self, utterances: Sequence[Utterance]) -> Corpus:
        """Return utterances that are in memory, with the patterns, silence and map applied."""
        given = super().adopt(utterances).utterances
        # Not an error, since a pattern may be meant for another list, that of the test utterances.
        notes = [f"{pattern} matches no utterance." for pattern in self._idle(given)]
        chosen, unmapped = self._folded(list(map(self._silenced, self._chosen(given, "memory"))))
        return Corpus(chosen, notes=notes + unmapped)

    def contents(self, folder: Path, *, for_split: bool = False) -> Contents:
        """Return all that comes of reading a folder. `for_split` is as in `with_speakers`."""
        found = survey(folder, self.label_rate)
        recordings, notes = without_our_output(utterances_of(found.recordings))
        found.recordings, doubts = self.select(folder, recordings, for_split=for_split)
        found.strays = [  # a .txt with no audio may be one of the corpus's documents
            replace(each, labels=tuple(f for f in each.labels if f.suffix.lower() != ".txt"))
            for each in filter(self._selects, found.strays)
        ]
        loader = Loader(self.tier, self.channel, self.pauses, self.names, self.label_rate)
        contents = loader.contents(found)
        utterances, unmapped = self._folded([each.utterance for each in contents.loaded])
        pairs = zip(contents.loaded, utterances, strict=True)
        contents.loaded = [e if e.utterance is u else replace(e, utterance=u) for e, u in pairs]
        on_tiers = dict.fromkeys(n for e in contents.loaded if e.source for n in e.source.notes)
        contents.notes += [*notes, *doubts, *unmapped, *on_tiers]
        return contents

    def select(
        self, folder: Path, recordings: Sequence[L], *, for_split: bool = False
    ) -> tuple[list[L], list[str]]:
        """Return the recordings that the patterns take, with their speakers, and notes."""
        spoken, notes = with_speakers(
            folder, recordings, self.speakers, self.names, for_split=for_split
        )
        chosen, idle = self._chosen(spoken, folder), self._idle(spoken)
        for other in {self.path, self.test_path} - {folder} if idle else ():
            if other is not None and self.test_path is not None:  # the patterns serve both
                theirs = with_speakers(
                    other, utterances_of(survey(other).recordings), self.speakers, self.names
                )
                idle = self._idle([*spoken, *theirs[0]])
        if spoken and idle:
            raise PhonekitError(
                f"{idle[0]} matches no recording in {folder}. A pattern matches a speaker, an id "
                f"such as {spoken[0].id!r}, or one of its parts between slashes."
            )
        return chosen, notes

    def _patterns(self) -> dict[str, Sequence[str]]:
        given = {"include": self.include, "exclude": self.exclude}
        return {key: [each] if isinstance(each, str) else each for key, each in given.items()}

    def _selects(self, recording: Labelled | Utterance) -> bool:
        include, exclude = self._patterns().values()
        if include and not matches(recording.id, recording.speaker, include):
            return False
        return not (exclude and matches(recording.id, recording.speaker, exclude))

    def _chosen(self, recordings: Sequence[Named], where: object) -> list[Named]:
        chosen = list(filter(self._selects, recordings))
        if recordings and not chosen:
            raise PhonekitError(
                f"corpus.include and corpus.exclude leave none of the recordings in {where}, "
                f"whose names are like {recordings[0].id!r}. Change the patterns."
            )
        return chosen

    def _idle(self, recordings: Sequence[Labelled | Utterance]) -> list[str]:
        """Return each pattern that matches nothing, after its key."""
        return [
            f"corpus.{key}: {pattern!r}"
            for key, patterns in self._patterns().items()
            for pattern in patterns
            if not (key == "exclude" and pattern.lower() in _TIMIT_SA)
            and not any(matches(each.id, each.speaker, [pattern]) for each in recordings)
        ]

    def _silenced(self, utterance: Utterance) -> Utterance:
        if (tier := utterance.reference) is None:
            return utterance
        words = tier.parent and replace(tier.parent, silence=tier.parent.silence | self.pauses)
        tier = replace(tier, silence=tier.silence | self.pauses, parent=words)
        return replace(utterance, reference=tier)

    def _folded(self, utterances: Sequence[Utterance]) -> tuple[list[Utterance], list[str]]:
        """Return the utterances with the label map applied to their references, and notes."""
        fold, notes = self.label_map.suited_to(
            e.tier for e in utterances if e.reference is not None
        )
        if not fold.changes:
            return list(utterances), notes
        return [
            e if e.reference is None else replace(e, reference=fold(e.tier)) for e in utterances
        ], notes
