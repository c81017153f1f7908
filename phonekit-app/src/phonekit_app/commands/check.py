"""`phonekit check`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from phonekit import PhonekitError, Problem, Recording, UntimedError, counted, parallel
from phonekit_app.commands import options
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.contents import Contents, Loaded
from phonekit_app.corpus.found import Labelled
from phonekit_app.corpus.notes import note, repairs_note
from phonekit_app.corpus.overrides import corpus_settings
from phonekit_app.formats.labels import read_listings
from phonekit_app.formats.repairs import Repairs

_SHORTEST = 0.025  # the usual analysis window
_MOST_SHOWN = 300  # speakers or labels: any set of phones, but no vocabulary
_FULL_SCALE = 0.999
_MOST_CLIPPED = 1e-3  # of the samples; a normalised file has one at full scale
_QUIETEST = 1e-3  # 60 dB below full scale


@dataclass(frozen=True)
class Checked:
    """The files that every command would skip (`errors`), those to look at, and the sums."""

    errors: list[Problem]
    warnings: list[Problem]
    summary: list[str]


@command
def check(
    folder: Annotated[Path, Usage("DIR"), "Recordings with their labels."],
    *,
    overrides: options.Overrides = (),
    tier: options.TierName = None,
    channel: options.Channel = None,
    rate: options.Rate = None,
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[Checked]:
    """List every problem of a corpus, and sum up its speakers, rates and labels.

    >>> phonekit_app.check("mine").value.errors
    []
    """
    changes = options.with_corpus(overrides, tier=tier, channel=channel, label_rate=rate)
    with parallel.running(jobs=jobs, progress=progress):
        checked = _checked(corpus_settings(changes).contents(folder))
    lists = [
        "\n  ".join([f"\n{title}: {len(problems):,}", *map(str, problems)])
        for title, problems in (("Warnings", checked.warnings), ("Errors", checked.errors))
        if problems
    ]
    output = [*checked.summary, *(lists or ["\nNo problems."])]
    return Outcome(checked, output=output, failed=checked.errors, failures_shown=True)


def _checked(contents: Contents) -> Checked:
    named = {problem.file for problem in contents.survey.problems}
    hidden = [
        each for found in contents.failed for each in _faults(found) if each.file not in named
    ]
    timed = any(each.source for each in contents.loaded)
    warnings = [
        *(Problem(_place(e), why) for e in contents.loaded for why in _doubts(e, timed=timed)),
        *_copies(contents.loaded),
        *(each for stray in contents.survey.strays for each in _stray(stray)),
    ]
    return Checked(
        sorted([*contents.survey.problems, *hidden], key=lambda problem: problem.file),
        sorted(warnings, key=lambda problem: problem.file),
        [*_summary(contents), *contents.notes],
    )


def _faults(found: Labelled) -> Iterator[Problem]:
    """Yield what is wrong with each label file, since loading stops at the first fault."""
    for path in found.labels:
        try:
            for listing in read_listings(path):
                listing.tiers(None, Repairs())
        except UntimedError:
            continue
        except PhonekitError as error:
            yield Problem(str(path), str(error))


def _stray(stray: Labelled) -> Iterator[Problem]:
    for path in stray.labels:
        yield Problem(str(path), "No audio file of this name is beside it, so it is not used.")
    for listing in stray.listings:
        yield Problem(str(listing.path), f"No audio file is named {listing.name!r}.")


def _doubts(loaded: Loaded, *, timed: bool) -> Iterator[str]:
    """Yield what to look at. `timed` is whether any recording of the corpus has labels."""
    file, utterance = loaded.audio, loaded.utterance
    audio = utterance.audio
    if loaded.peak == 0:
        yield "It is digital silence. Check the recording, and --channel."
    elif loaded.peak < _QUIETEST:
        yield f"It is very quiet: its peak is {loaded.peak:.2g} of full scale."
    elif loaded.peak >= _FULL_SCALE and (clipped := _clipped(audio)) > _MOST_CLIPPED:
        yield f"It is clipped: {clipped:.1%} of its samples are at full scale."
    if audio.duration < _SHORTEST:
        yield f"It lasts only {1000 * audio.duration:.3g} ms."
    if file.mixed:
        yield f"Its {file.channels} channels are mixed down. --channel picks one."
    yield from repairs_note([loaded.repairs])
    for start, end in utterance.unlabelled:
        yield f"Tier {utterance.tier.name!r} is unlabelled from {start:.3f} to {end:.3f} s."
    if loaded.words_only:
        yield "It has words but no phones, and is left out of training and scoring."
    elif (source := loaded.source) is None:
        if timed or not utterance.turns:  # a corpus of text alone is one to align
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
    first: dict[str, Loaded] = {}
    for each in loaded:
        if (other := first.setdefault(each.utterance.audio.digest, each)) is not each:
            why = f"It is a copy of {_place(other)}, so a split may test on what it trained on."
            yield Problem(_place(each), why)


def _place(loaded: Loaded) -> str:
    whole = loaded.utterance.audio is loaded.audio
    return str(loaded.audio.path) if whole else f"{loaded.audio.path}, {loaded.utterance.id}"


def _summary(contents: Contents) -> Iterator[str]:
    utterances = [each.utterance for each in contents.loaded]
    references = [each.reference for each in utterances if each.reference is not None]
    with_text = sum(bool(each.turns) for each in utterances)
    minutes: dict[str | None, float] = defaultdict(float)
    for each in utterances:
        minutes[each.speaker] += each.audio.duration / 60
    yield (
        f"Recordings: {len(utterances):,} usable ({sum(minutes.values()):,.1f} minutes), "
        f"{len(references):,} with labels, {with_text:,} with text, "
        f"{len(contents.failed):,} unusable"
    )
    known = sorted(speaker for speaker in minutes if speaker is not None)
    if known:
        yield f"Speakers: {len(known):,}"
        yield from _columns([f"{speaker} {minutes[speaker]:.1f} min" for speaker in known])
    if None in minutes:
        count = sum(each.speaker is None for each in utterances)
        yield (
            f"Speakers are unknown for {counted(count, 'recording')}, so a split may share them. "
            "Give each a folder, or set corpus.names or corpus.speakers."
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
    once = [_shown(label) for label, count in labels.items() if count == 1]
    yield from note("Labels with one token, which no split can both train and test", once)


def _shown(label: str) -> str:
    return label if len(label.split()) == 1 else repr(label)


def _columns(cells: list[str]) -> Iterator[str]:
    cells = [*cells[:_MOST_SHOWN], "..."] if cells[_MOST_SHOWN:] else cells
    width = min(max(map(len, cells)), 36) + 3
    count = 78 // width
    for start in range(0, len(cells), count):
        yield (
            "  "
            + "".join(f"{cell}  ".ljust(width) for cell in cells[start : start + count]).rstrip()
        )
