"""A corpus's recordings as utterances. Each file is read once here, so a bad one fails early."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from phonekit import PhonekitError, Tier, Turn, Utterance
from phonekit_app.corpus.discovery import Survey
from phonekit_app.corpus.found import Found, read_each
from phonekit_app.corpus.names import name_fields
from phonekit_app.corpus.notes import WORDS_ONLY, note, repairs_note
from phonekit_app.corpus.reference import with_reference
from phonekit_app.corpus.tiers import chosen_tier, read_tiers
from phonekit_app.corpus.transcript import turns_in_files
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.tier_names import holds, words_among_phones

_TIERS_ALONE = (".textgrid", ".eaf", ".phn", ".wrd", ".ctm", ".phones", ".words")


@dataclass(frozen=True)
class Loaded:
    """One utterance, with its audio file and what was noticed on the way."""

    utterance: Utterance
    audio: AudioFile
    peak: float
    repairs: Repairs
    source: Tier | None = None
    """The tier that its reference was made from."""
    words_only: bool = False
    """Whether it has no reference because it has words alone, where others have phones."""


@dataclass
class Contents:
    """What a folder held: the recordings that were `loaded` and that `failed`, and notes."""

    survey: Survey
    loaded: list[Loaded]
    failed: list[Found]
    notes: list[str]


@dataclass(frozen=True)
class Loader:
    """Reads recordings. Its fields are the corpus settings of the same names."""

    tier: str | None
    channel: int | None
    silence: frozenset[str]
    names: str | None
    label_rate: int | None

    def contents(self, survey: Survey) -> Contents:
        """Return what a survey's recordings hold. Their faults join its problems."""
        loaded = [each for _, each in read_each(self._load, survey.recordings, survey.problems)]
        notes = []
        if self.tier is None and "{label}" not in (self.names or ""):
            words = words_among_phones([each.source for each in loaded])
            loaded = [_unlabelled(e) if only else e for e, only in zip(loaded, words, strict=True)]
            notes = _notes_on_tiers([each.source for each in loaded if each.source is not None])
        usable = {each.utterance.id for each in loaded}
        failed = [each for each in survey.recordings if each.id not in usable]
        return Contents(survey, loaded, failed, notes)

    def _load(self, found: Found) -> Loaded:
        if found.within is None:
            file, peak = _opened(found.audio, self.channel)
        else:
            changed = 0
            with suppress(OSError):  # it is reported when the file is opened
                changed = found.audio.stat().st_mtime_ns
            file, peak = _opened_once(found.audio, self.channel or found.within.channel, changed)
        audio, repairs = found.heard_in(file), Repairs()
        tiers = read_tiers(found, audio, rate=self.label_rate, repairs=repairs)
        turns = found.turns or _turns(found, file, tiers)
        utterance = Utterance(found.id, found.speaker, audio, turns=turns)
        if not tiers and (label := name_fields(found.id, self.names).get("label")):
            tiers = [source := Tier.from_intervals("words", [(0.0, audio.duration, label)])]
        elif tiers and (self.tier or not _only_text(tiers, turns)):
            source = chosen_tier(tiers, self.tier, file=found.label_file)
        else:
            return Loaded(utterance, file, peak, repairs)
        utterance = with_reference(utterance, source, tiers, self.silence)
        return Loaded(utterance, file, peak, repairs, source)


def _opened(path: Path, channel: int | None) -> tuple[AudioFile, float]:
    """Return an audio file with its peak, having decoded and hashed it."""
    audio = AudioFile(path, channel)
    peak, _ = audio.peak(), audio.digest
    return audio, peak


@lru_cache(maxsize=8)
def _opened_once(path: Path, channel: int | None, changed: int) -> tuple[AudioFile, float]:
    """Return the same for all segments of a file. `changed` keeps the answer fresh."""
    return _opened(path, channel)


def _turns(found: Found, audio: AudioFile, tiers: Sequence[Tier]) -> tuple[Turn, ...]:
    """Return the turns in a recording's files. A bad transcript does not spoil its labels."""
    files = list(found.labels)
    if tiers and not any(" " in label.strip() for tier in tiers for label in tier.labels):
        # No tier holds a phrase, so the files that the tiers came from are not read again.
        files = [f for f in files if f.suffix.lower() not in _TIERS_ALONE] if files[1:] else []
    with suppress(PhonekitError):
        return turns_in_files(files, audio) if files else ()
    return ()


def _only_text(tiers: Sequence[Tier], turns: Sequence[Turn]) -> bool:
    """Return whether tiers are subtitles or a conversation: text to align, and no reference."""
    conversation = len({turn.speaker for turn in turns}) > 1 and any(" " in t.text for t in turns)
    subtitles = all(tier.name.endswith("turns") for tier in tiers)
    return (conversation or subtitles) and not any(map(_is_unit, tiers))


def _is_unit(tier: Tier) -> bool:
    return any(holds(tier, unit) for unit in ("phones", "words", "segments"))


def notes_on_files(loaded: Sequence[Loaded]) -> list[str]:
    """Return what a reader of the results should know about the files."""
    bare = [each.utterance.id for each in loaded if each.source is None and not each.words_only]
    mixed = [each.utterance.id for each in loaded if each.audio.mixed]
    partly = [each.utterance for each in loaded if each.utterance.unlabelled]
    seconds = sum(end - start for each in partly for start, end in each.unlabelled)
    unlabelled = f"{seconds:,.1f} s of speech are unlabelled, and left out of training and scoring"
    return [
        *(
            ["No recording has timed labels."]
            if len(bare) == len(loaded)
            else note("Recordings left out for having no labels", bare)
        ),
        *note(WORDS_ONLY, [each.utterance.id for each in loaded if each.words_only]),
        *note("Recordings mixed down to one channel (--channel picks one)", mixed),
        *repairs_note(each.repairs for each in loaded),
        *note(f"{unlabelled}. Recordings", [each.id for each in partly]),
    ]


def _unlabelled(loaded: Loaded) -> Loaded:
    utterance = replace(loaded.utterance, reference=None, unlabelled=())
    return replace(loaded, utterance=utterance, source=None, words_only=True)


def _notes_on_tiers(defaults: Sequence[Tier]) -> list[str]:
    """Return a note on tiers that nobody chose, and whose names are not of one kind."""
    names = sorted({tier.name for tier in defaults})
    if len(names) < 2 or any(all(holds(t, unit) for t in defaults) for unit in ("phones", "words")):
        return []
    return note("Tiers of different names are pooled (--tier picks one)", names)
