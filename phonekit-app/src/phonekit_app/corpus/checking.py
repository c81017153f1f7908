"""What `phonekit check` finds: every problem of a corpus, and its sums."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from phonekit import PhonekitError, Problem, Recording, UntimedError
from phonekit_app.corpus.discovery import Labelled
from phonekit_app.corpus.loading import Contents, Loaded, counted, read_folder, some, unused_files
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.formats.labels import read_listings
from phonekit_app.formats.repairs import Repairs

_SHORTEST = 0.025  # the usual analysis window
_FULL_SCALE = 0.999
_MOST_CLIPPED = 1e-3  # of the samples; a normalised file has one at full scale
_QUIETEST = 1e-3  # 60 dB below full scale


@dataclass(frozen=True)
class Checked:
    errors: list[Problem]
    """Files that every command would skip."""
    warnings: list[Problem]
    summary: list[str]


def check_corpus(folder: Path, settings: CorpusSettings) -> Checked:
    contents = read_folder(folder, settings)
    named = {problem.file for problem in contents.problems}
    hidden = [
        each for found in contents.failed for each in _faults(found) if each.file not in named
    ]
    warnings = [
        *(Problem(str(each.audio.path), why) for each in contents.loaded for why in _doubts(each)),
        *_copies(contents.loaded),
        *(each for stray in contents.strays for each in _stray(stray)),
    ]
    return Checked(
        sorted([*contents.problems, *hidden], key=lambda problem: problem.file),
        sorted(warnings, key=lambda problem: problem.file),
        list(_summary(contents)),
    )


def _faults(found: Labelled) -> Iterator[Problem]:
    """What is wrong with each label file in itself. Loading stops at a recording's first fault."""
    for path in found.labels:
        try:
            for listing in read_listings(path):
                listing.tiers(None, Repairs())
        except UntimedError:
            continue
        except PhonekitError as error:
            yield Problem(str(path), str(error))


def _stray(stray: Labelled) -> Iterator[Problem]:
    for path in unused_files(stray):
        yield Problem(str(path), "No audio file has this name, so these labels are not used.")
    for listing in stray.listings:
        yield Problem(str(listing.path), f"No audio file is named {listing.name!r}.")


def _doubts(loaded: Loaded) -> Iterator[str]:
    audio, utterance = loaded.audio, loaded.utterance
    if loaded.peak == 0:
        yield "It is digital silence. Check the recording, and --channel."
    elif loaded.peak < _QUIETEST:
        yield f"It is very quiet: its peak is {loaded.peak:.2g} of full scale."
    elif loaded.peak >= _FULL_SCALE and (clipped := _clipped(audio)) > _MOST_CLIPPED:
        yield f"It is clipped: {clipped:.1%} of its samples are at full scale."
    if audio.duration < _SHORTEST:
        yield f"It lasts only {1000 * audio.duration:.3g} ms."
    if audio.mixed:
        yield f"Its {audio.channels} channels are mixed down. --channel picks one."
    if loaded.repairs:
        yield f"Its labels were repaired ({counted(loaded.repairs)})."
    for start, end in utterance.unlabelled:
        yield f"Tier {utterance.tier.name!r} is unlabelled from {start:.3f} to {end:.3f} s."
    if loaded.words_only:
        yield "It has words but no phones, and is left out of training and scoring."
    elif (source := loaded.source) is None:
        yield "It has no timed labels, and is left out of training and scoring."
    elif not any(map(str.strip, source.labels)) and len(source) < 2:
        yield f"Tier {source.name!r} is empty."
    elif not source.points and source.ends[-1] < min(audio.duration * 0.6, audio.duration - 1):
        yield (
            f"Its labels end at {source.ends[-1]:.3f} s of {audio.duration:.3f} s. If the rest is "
            "not silence, check the sample rate, or cut the recording."
        )


def _clipped(audio: Recording) -> float:
    return sum(int((abs(b.samples) >= _FULL_SCALE).sum()) for b in audio.blocks()) / audio.length


def _copies(loaded: Sequence[Loaded]) -> Iterator[Problem]:
    first: dict[str, Path] = {}
    for each in loaded:
        if (path := first.setdefault(each.audio.digest, each.audio.path)) != each.audio.path:
            why = f"It is a copy of {path}, so a split may test on what it trained on."
            yield Problem(str(each.audio.path), why)


def _summary(contents: Contents) -> Iterator[str]:
    utterances = [each.utterance for each in contents.loaded]
    references = [each.reference for each in utterances if each.reference is not None]
    minutes: dict[str | None, float] = defaultdict(float)
    for each in utterances:
        minutes[each.speaker] += each.audio.duration / 60
    yield (
        f"Recordings: {len(utterances):,} usable ({sum(minutes.values()):,.1f} minutes), "
        f"{len(references):,} with labels, {len(contents.failed):,} unusable"
    )
    known = sorted(speaker for speaker in minutes if speaker is not None)
    if known:
        yield f"Speakers: {len(known):,}"
        yield from _columns([f"{speaker} {minutes[speaker]:.1f} min" for speaker in known])
    if None in minutes:
        yield (
            f"Speakers are unknown for {some([u.id for u in utterances if u.speaker is None])}, so "
            "a split may share them. Give each a folder, or set corpus.names or corpus.speakers."
        )
    rates = Counter(each.audio.rate for each in utterances)
    tiers = Counter(tier.name for tier in references)
    labels = Counter(label for tier in references for label in tier.labels)
    if rates:
        yield "Rates: " + ", ".join(f"{rate} Hz ({n:,})" for rate, n in sorted(rates.items()))
    if labels:
        yield "Tier: " + ", ".join(f"{name} ({n:,})" for name, n in tiers.most_common())
        yield f"Labels: {len(labels):,}, in {labels.total():,} intervals"
        yield from _columns([f"{_shown(label)} {n:,}" for label, n in labels.most_common()])
    if once := [_shown(label) for label, count in labels.items() if count == 1]:
        yield f"Labels with one token, which no split can both train and test: {some(once)}"


def _shown(label: str) -> str:
    return label if len(label.split()) == 1 else repr(label)


def _columns(cells: list[str]) -> Iterator[str]:
    width = min(max(map(len, cells)), 36) + 3
    count = 78 // width
    for start in range(0, len(cells), count):
        yield (
            "  "
            + "".join(f"{cell}  ".ljust(width) for cell in cells[start : start + count]).rstrip()
        )
