"""A recipe's `corpus:` section."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated

from annotated_types import Ge

from phonekit import normalised
from phonekit.host import CorpusSection, matches
from phonekit_app.corpus.folding import label_map
from phonekit_app.corpus.patterns import name_regex
from phonekit_segmenters.phonetics import PAUSES

SILENCE = tuple(sorted(PAUSES))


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
        SILENCE
    )
    names: Annotated[
        str | None, 'What file names say, such as "{label}_{speaker}_{take}" or "{speaker}/*/*".'
    ] = None
    speakers: Annotated[
        Path | None, "A table with the columns file and speaker. By default, speakers.csv if any."
    ] = None

    def __post_init__(self) -> None:
        if self.names is not None:
            name_regex(self.names)
        self.label_map = label_map(self.fold)

    @cached_property
    def silent_labels(self) -> frozenset[str]:
        """Silence, under its names before and after the label map."""
        labels = {"", *map(normalised, self.silence)}
        return frozenset(labels | {self.label_map.get(label) or "" for label in labels})

    def selects(self, utterance_id: str, speaker: str | None) -> bool:
        include, exclude = ([p] if isinstance(p, str) else p for p in (self.include, self.exclude))
        if include and not matches(utterance_id, speaker, include):
            return False
        return not (exclude and matches(utterance_id, speaker, exclude))
