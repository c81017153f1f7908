"""The tiers to measure, each with its speaker and its audio."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from phonekit import BoolArray, Flag, PhonekitError, Problem, Tier, counted, normalised
from phonekit_app.corpus.discovery import find_labels, find_recordings
from phonekit_app.corpus.found import Found, Labelled, read_each
from phonekit_app.corpus.names import NameIndex, names_a_speaker
from phonekit_app.corpus.speakers import with_speakers
from phonekit_app.corpus.tiers import chosen_tier, read_tiers
from phonekit_app.corpus.transcript import read_turns
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.output_folder import Output, read_outputs
from phonekit_app.formats.suffixes import MEDIA_SUFFIXES
from phonekit_app.formats.tier_names import holds, speaker_of, unit_named, words_above
from phonekit_segmenters.phonetics import Alphabet, alphabet_of, is_pause, is_vowel

# Diarisers and telephone corpora give these names to other people in each recording.
_NUMBERED = re.compile(r"SPEAKER_\d+|Speaker \d|channel \w|[AB]")
_OVERRUN_SECONDS = 0.5  # labels that end later than this past the audio belong to other audio


@dataclass(frozen=True)
class SpeakerTier:
    """One speaker's tier of one recording. The tier's `parent` is its words, if it has any."""

    file: str
    speaker: str
    audio: Path
    channel: int | None
    tier: Tier

    @cached_property
    def symbols(self) -> list[str]:
        """Each interval's label, without Kaldi's mark for its place in the word."""
        return [re.sub("(?<=.)_[BIES]$", "", normalised(label)) for label in self.tier.labels]

    @cached_property
    def alphabet(self) -> Alphabet:
        """The labels' alphabet, which may differ between one speaker's files."""
        return alphabet_of(self.symbols)

    @cached_property
    def spoken(self) -> BoolArray:
        """Which intervals are not pauses."""
        return np.array([not is_pause(symbol) for symbol in self.symbols], dtype=bool)

    @cached_property
    def vowels(self) -> BoolArray:
        """Which intervals are vowels. The word "a" in a tier of words is not."""
        vowels = {symbol for symbol in set(self.symbols) if is_vowel(symbol, self.alphabet)}
        words = holds(self.tier, "words")
        return np.array([symbol in vowels and not words for symbol in self.symbols], dtype=bool)


def find_speaker_tiers(
    paths: Sequence[Path],
    failed: list[Problem],
    *,
    audio: Path | None,
    tier: str | None,
    speaker: str | None,
    channel: int | None,
) -> tuple[list[SpeakerTier], list[str]]:
    """Return the tiers to measure in some files and folders, and notes for the user.

    What cannot be read joins `failed`. The other arguments are the options of `measure`.
    """
    outputs: dict[Path, Output] = {}
    found: dict[tuple[object, ...], Labelled] = {}
    for path in paths:
        for each in _labelled(path, outputs, failed):
            if len(paths) > 1 and path.is_dir() and names_a_speaker([name := path.resolve().name]):
                each = replace(each, speaker=each.speaker or speaker or name)
            found.setdefault((each.audio, *each.labels, *(x.name for x in each.listings)), each)
    recordings = _distinct(list(found.values()))
    if audio is not None:
        recordings = _with_audio(recordings, audio)

    jobs = [
        _Job(**vars(x), output=outputs.get(x.files[0]) if x.files else None) for x in recordings
    ]
    read = read_each(partial(_speech_of, tier, speaker, channel), jobs, failed)
    speech = [each for _, (tiers, _) in read for each in tiers]
    if not speech and not failed:
        raise PhonekitError(
            f"{paths[0]} has no timed labels to measure. Run 'phonekit align' first, and measure "
            "its --out."
        )
    counts = {
        "Recordings with no timed labels are left out ({:,}).": sum(
            1 for job, (tiers, _) in read if job.audio and not tiers
        ),
        "Recordings with several channels are mixed ({:,}). --channel selects one.": sum(
            mixed for _, (_, mixed) in read
        ),
    }
    notes = [note.format(count) for note, count in counts.items() if count]
    notes += dict.fromkeys(note for each in speech for note in each.tier.notes)
    if (nameless := sum(each.speaker == each.file for each in speech)) > 1:
        notes.append(
            f"{counted(nameless, 'recording')} name no speaker, so each counts as its own. Give "
            "each speaker a folder, list them in speakers.csv, or name the only one with --speaker."
        )
    return _with_numbered_speakers_apart(speech), notes


@dataclass(frozen=True)
class _Job(Labelled):
    output: Output | None = None


def _labelled(path: Path, outputs: dict[Path, Output], failed: list[Problem]) -> list[Labelled]:
    """Return the recordings of a path. Those that an output folder remembers join `outputs`."""
    if not path.exists():
        raise PhonekitError(f"{path} does not exist. Check the path.")
    if path.is_file() and path.name.lower().endswith(MEDIA_SUFFIXES):
        return list(find_recordings([path]))
    whole = path.resolve()
    remembered = (x for folder in (whole, *whole.parents) for x in read_outputs(folder))
    ours = {each.file: each for each in remembered if each.file.is_relative_to(whole)}
    outputs |= ours
    found = [
        Labelled(x.name.removesuffix(file.suffix), x.audio, (file,), (), x.speaker)
        for file, x in ours.items()
    ]
    if not ours:
        found, problems = find_labels(path)
        failed += problems
    return with_speakers(path, found)[0] if path.is_dir() else found


def _distinct(recordings: list[Labelled]) -> list[Labelled]:
    """Return the recordings, with the folders that tell them apart if any have the same name."""
    if len({each.id for each in recordings}) == len(recordings):
        return recordings
    folders = [(each.audio or each.files[0]).parent.parts for each in recordings]
    shared = sum(len(set(names)) == 1 for names in zip(*folders, strict=False))
    return [
        replace(each, id="/".join([*folder[shared:], each.id.rpartition("/")[2]]))
        for each, folder in zip(recordings, folders, strict=True)
    ]


def _with_audio(recordings: list[Labelled], folder: Path) -> list[Labelled]:
    """Return the recordings, each with the one audio file of its name in a folder, if any."""
    sounds = {each.id: each for each in find_recordings([folder])}
    index = NameIndex(sounds)
    matches = ([sounds[name] for name in index.find(each.id)] for each in recordings)
    return [
        replace(each, audio=fits[0].audio, speaker=each.speaker or fits[0].speaker)
        if len(fits) == 1
        else each
        for each, fits in zip(recordings, matches, strict=True)
    ]


def _speech_of(
    wanted: str | None, speaker: str | None, channel: int | None, job: _Job
) -> tuple[list[SpeakerTier], bool]:
    """Return a recording's tiers to measure, and whether any is heard in a mix of channels."""
    if not job.files:
        return [], False
    if job.audio is None or not job.audio.exists():
        if job.label_file.endswith(".txt") and not read_tiers(job, None):  # such as a README
            return [], False
        raise PhonekitError(
            "No recording has its name, or several do. Give the recordings' folder as --audio."
        )
    audio, output = AudioFile(job.audio, 1), job.output
    made = output.tiers() if output else []
    if wanted is None:  # `phones-2` is our phones, beside a tier of the user's with that name
        made = [replace(each, name=re.sub(r"-\d+$", "", each.name)) for each in made]
    is_ours = any(wanted in (None, each.name, unit_named(each.name)) for each in made)
    tiers = made if is_ours else read_tiers(job, audio)
    if not tiers:
        return [], False
    owned, speech = _speakers_tiers(tiers, wanted, job.label_file), []
    channels = {} if channel else _own_channels(job, audio, owned)
    for owner, tier in owned.items():
        ends = [end for _, end, label in tier if not is_pause(label.strip())]
        if max(ends, default=0) > audio.duration + _OVERRUN_SECONDS:
            raise PhonekitError(
                f"Its labels end at {max(ends):g} s, but {job.audio} lasts {audio.duration:g} s."
            )
        name = owner or job.speaker or speaker or job.id
        heard = channel or channels.get(owner)
        if tier.parent is None and not holds(tier, "words"):
            tier = replace(
                tier, parent=words_above(tier, read_tiers(job, audio) if is_ours else tiers)
            )
        if output and is_ours and not output.edited:
            flags = (Flag(*each[:4]) for each in output.flags if each.speaker in (None, owner))
            tier = replace(tier, flags=tuple(flags))
        speech.append(SpeakerTier(job.id, name, job.audio, heard, tier))
    return speech, audio.channels > 1 and any(each.channel is None for each in speech)


def _own_channels(
    job: _Job, audio: AudioFile, owned: Mapping[str | None, Tier]
) -> Mapping[str | None, int | None]:
    """Return the channel of each speaker who has one to themselves."""
    if job.output:
        return {owner: job.output.channel_of(owner) for owner in owned}
    if job.audio and min(audio.channels, len(owned)) > 1:
        found = Found(job.id, job.audio, job.labels, job.listings)
        with suppress(PhonekitError):  # without turns, the channels are mixed, and a note says so
            turns = read_turns(found, audio, within=[tier.name for tier in owned.values()])
            return {turn.speaker: turn.channel for turn in turns}
    return {}


def _speakers_tiers(tiers: list[Tier], wanted: str | None, file: str) -> Mapping[str | None, Tier]:
    """Return the tier to measure of each speaker whom the tiers name, or else the one tier."""
    unit = (wanted or "phones").lower()
    alike = [tier for tier in tiers if unit in ("phones", "words") and holds(tier, unit)]
    owned = {_speaker_of(tier): tier for tier in alike}
    if len(owned) == len(alike) > 1 and None not in owned:
        return owned
    tier = chosen_tier(tiers, wanted, file=file)
    return {_speaker_of(tier): tier}


def _speaker_of(tier: Tier) -> str | None:
    """Return the name in `anna - phones` or `phones@anna`. `auto-phones` has none."""
    return speaker_of(tier) if re.search(" - |@", tier.name) else None


def _with_numbered_speakers_apart(speech: list[SpeakerTier]) -> list[SpeakerTier]:
    """Return the speech with its file's name before a `SPEAKER_00` that other files have too."""
    files = Counter(each.speaker for each in speech if _speaker_of(each.tier))
    return [
        replace(each, speaker=f"{each.file}/{each.speaker}")
        if files[each.speaker] > 1 and _NUMBERED.fullmatch(each.speaker)
        else each
        for each in speech
    ]
