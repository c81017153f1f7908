"""Loading a corpus: every file is read once here, so that a bad one fails before any work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from phonekit import Corpus, PhonekitError, Problem, Tier, Utterance
from phonekit_app.corpus.discovery import Found, Labelled, no_audio, survey
from phonekit_app.corpus.folding import only_drops
from phonekit_app.corpus.patterns import name_fields
from phonekit_app.corpus.provenance import without_our_output
from phonekit_app.corpus.reading import read_each
from phonekit_app.corpus.reference import with_reference
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.corpus.speakers import with_speakers
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.tier_names import holds, select_tier, words_among_phones


@dataclass(frozen=True)
class Loaded:
    """One recording, with what was noticed on the way."""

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
    """All that came of reading a folder."""

    loaded: list[Loaded]
    problems: list[Problem]
    failed: list[Found]
    strays: list[Labelled]
    notes: list[str]


def load_corpus(folder: Path, settings: CorpusSettings) -> Corpus:
    """The labelled utterances in order of id or, if none has labels, all of them."""
    contents = read_folder(Path(folder), settings)
    if not contents.loaded:
        reasons = "".join(f"\n  {problem}" for problem in contents.problems[:3])
        raise PhonekitError(
            f"No recording in {folder} can be used. `phonekit check` lists all problems.{reasons}"
        )
    utterances = [each.utterance for each in contents.loaded]
    labelled = [each for each in utterances if each.reference is not None]
    if not labelled and contents.problems:
        raise PhonekitError(
            f"No labels in {folder} can be used. `phonekit check` lists all problems."
            f"\n  {contents.problems[0]}"
        )
    if unused := [stray.id for stray in contents.strays if unused_files(stray)]:
        contents.notes.append(f"Labels left out for having no audio: {some(unused)}.")
    return Corpus(labelled or utterances, contents.problems, contents.notes)


def read_folder(folder: Path, settings: CorpusSettings) -> Contents:
    found = survey(folder)
    if not found.recordings:
        raise no_audio(folder)
    recordings, notes = without_our_output(folder, found.recordings)
    chosen = with_speakers(folder, recordings, settings)
    read = read_each(partial(_load, settings), chosen, found.problems)
    loaded = [
        replace(each, utterance=replace(each.utterance, speaker=who)) for _, who, each in read
    ]
    if settings.tier is None and "{label}" not in (settings.names or ""):
        words = words_among_phones([each.source for each in loaded])
        loaded = [_unlabelled(e) if only else e for e, only in zip(loaded, words, strict=True)]
        notes += _notes_on_tiers([each.source for each in loaded if each.source is not None])
    labels = {label for each in loaded if each.source for label in each.source.labels}
    named = isinstance(settings.fold, str) and not Path(settings.fold).suffix
    if named and (lost := only_drops(settings.label_map, labels)):
        unfolded = replace(settings, fold=None)
        loaded = [_with_settings(each, unfolded) for each in loaded]
        notes.append(
            f"{settings.fold} is not applied: these labels are of another alphabet, and it would "
            f"only drop {', '.join(lost)}."
        )
    strays = [each for each in found.strays if settings.selects(each.id, None)]
    usable = {each.id for each, _, _ in read}
    failed = [each for each, _ in chosen if each.id not in usable]
    return Contents(loaded, found.problems, failed, strays, notes + _notes_on(loaded))


def unused_files(stray: Labelled) -> list[Path]:
    """Its label files, without what may be the corpus's documents."""
    return [path for path in stray.labels if path.suffix.lower() != ".txt"]


def words_only_note(ids: Sequence[str]) -> str:
    return f"Recordings left out for having words but no phones (see --tier): {some(ids)}."


def _with_settings(loaded: Loaded, settings: CorpusSettings) -> Loaded:
    if loaded.source is None:
        return loaded
    old = loaded.utterance
    return replace(loaded, utterance=with_reference(old, loaded.source, old.tiers, settings))


def _unlabelled(loaded: Loaded) -> Loaded:
    utterance = replace(loaded.utterance, reference=None, unlabelled=())
    return replace(loaded, utterance=utterance, source=None, words_only=True)


def _notes_on_tiers(defaults: Sequence[Tier]) -> list[str]:
    """Tiers that nobody chose, and whose names do not say that they are of one kind."""
    names = sorted({tier.name for tier in defaults})
    if len(names) < 2 or any(all(holds(t, unit) for t in defaults) for unit in ("phones", "words")):
        return []
    return [f"Tiers of different names are pooled (--tier picks one): {some(names)}."]


def _notes_on(loaded: Sequence[Loaded]) -> list[str]:
    """What a reader of the results should know about the files."""
    notes = []
    bare = [each.utterance.id for each in loaded if each.source is None and not each.words_only]
    if len(bare) == len(loaded) > 0:
        notes.append("No recording has timed labels.")
    elif bare:
        notes.append(f"Recordings left out for having no labels: {some(bare)}.")
    if words := [each.utterance.id for each in loaded if each.words_only]:
        notes.append(words_only_note(words))
    if mixed := [each.utterance.id for each in loaded if each.audio.mixed]:
        notes.append(f"Recordings mixed down to one channel (--channel picks one): {some(mixed)}.")
    repairs = Repairs()
    for each in loaded:
        repairs.update(each.repairs)
    if repairs:
        notes.append(f"Labels repaired: {counted(repairs)}.")
    if partly := [each.utterance for each in loaded if each.utterance.unlabelled]:
        seconds = sum(end - start for each in partly for start, end in each.unlabelled)
        notes.append(
            f"{seconds:,.1f} s of speech are unlabelled, and left out of training and scoring. "
            f"Recordings: {some([each.id for each in partly])}."
        )
    return notes


def counted(repairs: Counter[str]) -> str:
    return ", ".join(f"{what}: {count:,}" for what, count in sorted(repairs.items()))


def some(names: Sequence[str]) -> str:
    """A count, and the first few."""
    return f"{len(names):,} ({', '.join(names[:3])}{', ...' * (len(names) > 3)})"


def _load(settings: CorpusSettings, found: Found) -> Loaded:
    audio, repairs = AudioFile(found.audio, settings.channel), Repairs()
    peak, _ = audio.peak(), audio.digest
    tiers = read_tiers(found, audio, repairs=repairs)
    if tiers:
        source = select_tier(tiers, settings.tier, file=found.label_file)
    elif label := name_fields(found.id, settings.names).get("label"):
        source = Tier.from_intervals("words", [(0.0, audio.duration, label)])
        tiers = [source]
    else:
        return Loaded(Utterance(found.id, None, audio), audio, peak, repairs)
    utterance = with_reference(Utterance(found.id, None, audio), source, tiers, settings)
    return Loaded(utterance, audio, peak, repairs, source)
